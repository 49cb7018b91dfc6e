package io.saltload.hbase;

import io.saltload.job.Target;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The table that {@code target.create} describes. */
final class NewTable {
  private NewTable() {}

  /** The job file has checked each attribute, and HBase stores them all as text. */
  static TableDescriptor describe(Target target, Target.Create create) {
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf(target.table()));
    target.families().forEach(mapped -> table.setColumnFamily(family(mapped, create).build()));
    return table.build();
  }

  static ColumnFamilyDescriptorBuilder family(
      Target.Family mapped, Target.@Nullable Create create) {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(mapped.name()));
    if (create != null) {
      create.attributesOf(mapped.name()).forEach(family::setValue);
    }
    return family;
  }
}
