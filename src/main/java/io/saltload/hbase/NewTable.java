package io.saltload.hbase;

import io.saltload.job.Target;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** The table that {@code target.create} describes. */
final class NewTable {
  private NewTable() {}

  /** The job file has checked each attribute, and HBase stores them all as text. */
  static TableDescriptor describe(Target target, Target.Create create) {
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf(target.table()));
    for (Target.Family mapped : target.families()) {
      ColumnFamilyDescriptorBuilder family =
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(mapped.name()));
      create.attributesOf(mapped.name()).forEach(family::setValue);
      table.setColumnFamily(family.build());
    }
    return table.build();
  }
}
