package io.saltload.hbase;

import io.saltload.job.Target;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.exceptions.HBaseException;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;

/** The table that {@code target.create} describes. */
final class NewTable {
  private NewTable() {}

  static TableDescriptor describe(Target target, Target.Create create) {
    Set<String> families = new TreeSet<>(create.families().keySet());
    target.families().forEach(family -> families.add(family.name()));
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf(target.table()));
    for (String name : families) {
      table.setColumnFamily(family(name, create.families().getOrDefault(name, Map.of())));
    }
    return table.build();
  }

  private static ColumnFamilyDescriptor family(String name, Map<String, String> attributes) {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name));
    attributes.forEach(
        (attribute, value) -> {
          try {
            set(family, attribute, value);
          } catch (IllegalArgumentException | HBaseException e) {
            throw new Failure(
                ErrorCode.BAD_JOB_FILE,
                "target.create.families.%s: HBase does not take %s: %s."
                    .formatted(name, attribute, value),
                "Give a value that the HBase shell's create would take.",
                e);
          }
        });
    return family.build();
  }

  private static void set(ColumnFamilyDescriptorBuilder family, String attribute, String value)
      throws HBaseException {
    String constant = value.toUpperCase(Locale.ROOT);
    switch (attribute) {
      case "COMPRESSION" -> family.setCompressionType(Compression.Algorithm.valueOf(constant));
      case "DATA_BLOCK_ENCODING" ->
          family.setDataBlockEncoding(DataBlockEncoding.valueOf(constant));
      case "BLOOMFILTER" -> family.setBloomFilterType(BloomType.valueOf(constant));
      case "KEEP_DELETED_CELLS" -> family.setKeepDeletedCells(KeepDeletedCells.valueOf(constant));
      case "BLOCKSIZE" -> family.setBlocksize(value);
      case "TTL" -> family.setTimeToLive(value);
      default -> family.setValue(attribute, value);
    }
  }
}
