"""Brings every job in a folder up to date, once an hour.

For Airflow 2.5 and later, including Airflow 3.
"""

from datetime import datetime, timezone

try:
    from airflow.providers.standard.operators.bash import BashOperator
    from airflow.sdk import DAG
except ImportError:
    from airflow import DAG
    from airflow.operators.bash import BashOperator

with DAG(
    dag_id="saltload_sync",
    schedule="10 * * * *",
    start_date=datetime(2026, 12, 1, tzinfo=timezone.utc),
    # Each run loads whatever is missing, so the next one is both the retry and the catch-up.
    catchup=False,
    max_active_runs=1,
):
    BashOperator(
        task_id="sync",
        bash_command="/opt/saltload/scripts/saltload sync /etc/saltload/jobs --master yarn",
    )
