# A traffic log for reading one phone's history in time order. Phone numbers start alike and end
# differently, so the reversed number spreads them as a salt would.
name: traffic_by_phone

source:
  table: logs.phone_traffic
  slice: {log_date: yyyyMMdd}

rowkey:
  separator: _
  parts:
    - {column: phone, reverse: true}
    - {column: report_time, pad: 13}

target:
  table: traffic_by_phone
  # report_time, in milliseconds since 1970, already keeps one day's keys apart from another's.
  slices_are: separate
  families:
    t: [mac, ip, {column: up_bytes, name: up}, {column: down_bytes, name: down}]
  create:
    splits: ["2", "4", "6", "8"]
