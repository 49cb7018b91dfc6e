# Every hour, the 500 best-selling shops of each category.
#
#   scripts/saltload run conf/seller_top_500.yaml --slice 2026-12-30T07
name: seller_top_500
zone: Asia/Shanghai

source:
  table: dw.seller_top_500
  slice:
    stat_date: yyyyMMdd
    stat_hour: HH

# The salt comes from the category alone. A reader can therefore rebuild the key as far as the
# hour, and fetch one category's ranking with a single prefix scan.
rowkey:
  separator: '\004'
  parts:
    - {salt: md5, of: [{column: cat_id}, {text: "92811"}], length: 4, suffix: ":md5"}
    - {column: cat_id, suffix: ":cate1"}
    - {text: "92811:app"}
    - {column: bc_type, suffix: ":biz"}
    - {slice: yyyyMMddHH, prefix: "dhr:"}
    - {column: seller_id, suffix: ":seller"}

target:
  table: seller_top_500
  families:
    d: [stat_date, stat_hour, seller_id, seller_nick, bc_type, cat_id, cat_name, pay_amt, rank_amt]
  create:
    regions: 16
    families:
      d: {COMPRESSION: SNAPPY, DATA_BLOCK_ENCODING: FAST_DIFF, BLOCKSIZE: 65536}
