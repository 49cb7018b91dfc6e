# One row a day with an application's totals. The key is the same as this expression gives:
#
#   concat_ws('\u0004', concat(substr(md5(concat('app_name', '94238')), 1, 4), ':md5'),
#             'app_name:biz', '94238:app', concat('ddd:', stat_date), '2:cate')
name: app_stats

source:
  table: dw.app_stats
  slice: {stat_date: yyyyMMdd}

# This salt is the same for every row. It spreads the applications that share the table, and keeps
# the days of each one together.
rowkey:
  separator: '\u0004'
  parts:
    - {salt: md5, of: [{text: app_name}, {text: "94238"}], length: 4, suffix: ":md5"}
    - {text: "app_name:biz"}
    - {text: "94238:app"}
    - {column: stat_date, prefix: "ddd:"}
    - {text: "2:cate"}

target:
  table: app_stats
  families:
    d: "*"
  create:
    splits: ["4", "8", "c"]
