"""Runs one attempt of a DAG file's task, with just enough of Airflow's interface.

Usage: airflow_stand_in.py DAG_FILE INTERVAL_START

In place of spark-submit, it prints the rendered arguments as one line of JSON and reads an exit
status from standard input. Its last line is what Airflow would do: success, retry or fail.
"""

import json
import re
import runpy
import sys
import types
from contextlib import nullcontext
from datetime import datetime

tasks = []


class AirflowFailException(Exception):
    pass


class SparkSubmitOperator:
    def __init__(self, *, application_args, files, retries, **others):
        self.application_args, self.files, self.retries = application_args, files, retries
        tasks.append(self)

    def execute(self, context):
        print(json.dumps({"files": self.files, "arguments": self.application_args}), flush=True)
        if input() != "0":
            raise RuntimeError("spark-submit failed")


def module(name, **members):
    sys.modules[name] = types.SimpleNamespace(**members)


module("airflow", DAG=lambda **settings: nullcontext())
module("airflow.exceptions", AirflowFailException=AirflowFailException)
module("airflow.timetables.interval", CronDataIntervalTimetable=lambda cron, timezone: None)
module(
    "airflow.providers.apache.spark.operators.spark_submit",
    SparkSubmitOperator=SparkSubmitOperator,
)

runpy.run_path(sys.argv[1])
(task,) = tasks
start = datetime.fromisoformat(sys.argv[2])
context = {"data_interval_start": start, "ts_nodash": start.strftime("%Y%m%dT%H%M%S")}
task.application_args = [
    re.sub(r"{{(.*?)}}", lambda template: str(eval(template[1], dict(context))), argument)
    for argument in task.application_args
]
try:
    task.execute(context)
    print("success")
except AirflowFailException:
    print("fail")
except RuntimeError:
    print("retry" if task.retries else "fail")
