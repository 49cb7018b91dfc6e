#!/usr/bin/env bash
# Usage: read-report.sh REPORT RETRIES_LEFT SECONDS
# Prints exit_code and retry for Oozie's capture-output, and pauses before a retry.
set -u

report=$(hdfs dfs -cat "$1")

field() {
  [[ $report =~ \"$1\"[[:space:]]*:[[:space:]]*([a-z0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

# No report means that the driver never started, which a retry can help.
exit_code=$(field exit_code) || exit_code=unknown
echo "exit_code=$exit_code"
if (($2 == 0)) || [[ $(field retryable) == false && $exit_code != 0 ]]; then
  echo "retry=false"
else
  sleep "$3"
  echo "retry=true"
fi
