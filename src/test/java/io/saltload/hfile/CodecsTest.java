package io.saltload.hfile;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class CodecsTest {
  private static final String ZSTD = "hbase.io.compress.zstd.codec";

  @Test
  void zstdKeepsTheFramingOfTheServersCodec() {
    Configuration site = new Configuration(false);
    assertThat(Codecs.withCodecs(site).get(ZSTD)).as("Hadoop's native default").isNull();

    site.set(ZSTD, "org.apache.hadoop.hbase.io.compress.aircompressor.ZstdCodec");

    assertThat(Codecs.withCodecs(site).get(ZSTD))
        .isEqualTo("org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec");
  }
}
