package io.saltload.hfile;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.jspecify.annotations.Nullable;

/**
 * How the live table wants a family's files.
 *
 * @param configuration the table's and the family's own settings, such as the length of a prefix
 *     bloom filter
 */
public record FamilySettings(
    String name,
    Compression.Algorithm compression,
    DataBlockEncoding encoding,
    BloomType bloomFilter,
    int blockSize,
    Map<String, String> configuration)
    implements Serializable {

  public static FamilySettings of(TableDescriptor table, ColumnFamilyDescriptor family) {
    Map<String, String> configuration = new HashMap<>();
    table.getValues().forEach((key, value) -> configuration.put(key.toString(), value.toString()));
    configuration.putAll(family.getConfiguration());
    family.getValues().forEach((key, value) -> configuration.put(key.toString(), value.toString()));
    return new FamilySettings(
        family.getNameAsString(),
        family.getCompressionType(),
        family.getDataBlockEncoding(),
        family.getBloomFilterType(),
        family.getBlocksize(),
        configuration);
  }

  /** The settings that a region server applies to the family. */
  Configuration over(Configuration site) {
    Configuration conf = new Configuration(site);
    configuration.forEach(conf::set);
    return conf;
  }

  NewFile newFile(Configuration conf, Path path, @Nullable String host, long now) {
    Codecs.prepare(compression, conf);
    Configuration familyConf = over(conf);
    // The folders alone do not keep others out: see QuotaAccess.
    familyConf.setBoolean(HConstants.ENABLE_DATA_FILE_UMASK, true);
    familyConf.set(HConstants.DATA_FILE_UMASK_KEY, "177");
    HFileContext context =
        new HFileContextBuilder()
            .withCompression(compression)
            .withDataBlockEncoding(encoding)
            .withBlockSize(blockSize)
            .withIncludesMvcc(false)
            .withCreateTime(now)
            .build();
    return new NewFile(familyConf, path, context, bloomFilter, host);
  }
}
