# A job moved over from a hand-written loader: its query, key expression included, is unchanged.
name: existing_sql
zone: Asia/Shanghai

source:
  slice: hourly
  sql: |
    SELECT concat(substr(md5(concat(coalesce(cat_id,''),'92811')),1,4),':md5','\004',
                  cat_id,':cate1\004','92811:app\004',bc_type,':biz\004dhr:','${date}${hour}',
                  '\004',seller_id,':seller') AS rowkey,
           seller_nick, pay_amt, rank_amt
    FROM dw.seller_top_500
    WHERE stat_date = '${date}' AND stat_hour = '${hour}'

rowkey:
  parts: [{column: rowkey}]

target:
  table: seller_top_500_sql
  # The hour is in the key, but only the query knows that.
  slices_are: separate
  families:
    d: [seller_nick, pay_amt, rank_amt]
  create:
    splits: ["4", "8", "c"]
