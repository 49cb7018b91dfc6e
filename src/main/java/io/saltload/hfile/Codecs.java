package io.saltload.hfile;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;

/**
 * Chooses codecs that need nothing beyond Spark's jars. The servers' hbase-site.xml may name
 * classes that are not here; all codecs of one algorithm write the same format.
 */
public final class Codecs {
  private static final Map<String, String> BUNDLED =
      Map.of(
          Compression.SNAPPY_CODEC_CLASS_KEY, SnappyCodec.class.getName(),
          Compression.LZ4_CODEC_CLASS_KEY, Lz4Codec.class.getName(),
          Compression.ZSTD_CODEC_CLASS_KEY, ZstdCodec.class.getName());

  private static final Set<Algorithm> READY = EnumSet.of(Algorithm.NONE, Algorithm.GZ);

  private Codecs() {}

  /** HBase keeps one codec for each algorithm and JVM, so this acts once. */
  public static synchronized void prepare(Algorithm algorithm, Configuration conf) {
    if (!READY.contains(algorithm)) {
      Configuration withCodecs = new Configuration(conf);
      BUNDLED.forEach(withCodecs::set);
      algorithm.reload(withCodecs);
      READY.add(algorithm);
    }
  }
}
