# A traffic log for fetching single records. The reversed time starts with its fastest-changing
# digit, which spreads the rows evenly and gives up scans over a span of time.
name: traffic_by_time

source:
  table: logs.phone_traffic
  slice: {log_date: yyyyMMdd}

rowkey:
  separator: _
  parts:
    - {column: report_time, pad: 13, reverse: true}
    - {column: phone}

target:
  table: traffic_by_time
  # report_time, in milliseconds since 1970, already keeps one day's keys apart from another's.
  slices_are: separate
  families:
    t: [mac, ip, {column: up_bytes, name: up}, {column: down_bytes, name: down}]
  create:
    splits: ["2", "4", "6", "8"]
