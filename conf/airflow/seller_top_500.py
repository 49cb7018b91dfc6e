"""Loads each hour of seller_top_500 into HBase, catching up on every hour since start_date."""

import json
import subprocess
import uuid
from datetime import datetime, timedelta, timezone

from airflow import DAG
from airflow.exceptions import AirflowFailException
from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.timetables.interval import CronDataIntervalTimetable

SALTLOAD = "/opt/saltload"
JOB = "seller_top_500.yaml"
HBASE_SITE = "/etc/hbase/conf/hbase-site.xml"
REPORTS = "hdfs:///user/etl/saltload-reports/seller_top_500"


class SaltloadOperator(SparkSubmitOperator):
    """Gives up at once on a failure that no retry can help.

    In cluster mode spark-submit loses saltload's exit code, so the report decides.
    """

    def execute(self, context):
        # A path of its own, so that this attempt never reads what another one wrote.
        path = f"{REPORTS}/{context['ts_nodash']}-{uuid.uuid4().hex}.json"
        self.application_args = [*self.application_args, "--report", path]
        try:
            return super().execute(context)
        except Exception as failure:
            report = read_report(path)
            if report is None or report["retryable"] or report["exit_code"] == 0:
                raise
            raise AirflowFailException(
                f"saltload exited with {report['exit_code']}: {report['problems']}"
            ) from failure


def read_report(path):
    """None if there is no whole report, as when the driver never started."""
    cat = subprocess.run(["hdfs", "dfs", "-cat", path], capture_output=True)
    try:
        return json.loads(cat.stdout)
    except ValueError:
        return None


with DAG(
    dag_id="seller_top_500",
    # A run starts when its hour ends. The job file's zone decides which partition that is.
    schedule=CronDataIntervalTimetable("0 * * * *", timezone="Asia/Shanghai"),
    start_date=datetime(2026, 12, 1, tzinfo=timezone.utc),
    catchup=True,
    # Use 1 unless the job's slices are `separate`.
    max_active_runs=4,
):
    SaltloadOperator(
        task_id="load",
        name="saltload seller_top_500",
        conn_id="spark_default",
        deploy_mode="cluster",
        application=f"{SALTLOAD}/lib/saltload.jar",
        files=f"{SALTLOAD}/conf/{JOB},{HBASE_SITE}",
        # YARN's own second attempt would also repeat a run that cannot succeed.
        conf={"spark.yarn.maxAppAttempts": "1"},
        application_args=["run", JOB, "--slice", "{{ data_interval_start.isoformat() }}"],
        retries=12,
        retry_delay=timedelta(minutes=10),
    )
