# A traffic log in ten buckets. The bucket comes from the whole key, so even one very busy phone is
# spread over all regions. Reading a phone takes ten scans, which `saltload scan` merges.
name: traffic_bucketed

source:
  table: logs.phone_traffic
  slice: {log_date: yyyyMMdd}

rowkey:
  separator: _
  parts:
    - {salt: bucket, buckets: 10}
    - {column: phone}
    - {column: report_time, pad: 13}

target:
  table: traffic_bucketed
  # report_time, in milliseconds since 1970, already keeps one day's keys apart from another's.
  slices_are: separate
  families:
    t: [mac, ip, {column: up_bytes, name: up}, {column: down_bytes, name: down}]
  create:
    regions: 10
