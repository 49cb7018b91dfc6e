package io.saltload.hbase;

import io.saltload.job.Target;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.MergeSpec;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;

/** The job's table as it is now, or as it would be created. */
public record TargetTable(
    Connection connection, Target target, TableDescriptor descriptor, boolean exists) {

  /** Fails unless the table can take the job's cells. It creates nothing. */
  public static TargetTable inspect(Connection connection, Target target) throws IOException {
    TableName name = TableName.valueOf(target.table());
    try (Admin admin = connection.getAdmin()) {
      if (!admin.tableExists(name)) {
        if (target.create() == null) {
          throw new Failure(
              ErrorCode.NO_TABLE,
              "%s.table: HBase has no table %s.".formatted(target.section(), name),
              "Correct the name, or add %s.create to have the table created."
                  .formatted(target.section()));
        }
        return new TargetTable(
            connection, target, NewTable.describe(target, target.create()), false);
      }
      if (admin.isTableDisabled(name)) {
        throw new Failure(
            ErrorCode.TABLE_DISABLED,
            "The table %s is disabled.".formatted(name),
            "Enable it in the HBase shell: enable '%s'".formatted(name));
      }
      TargetTable table = new TargetTable(connection, target, admin.getDescriptor(name), true);
      table.checkFamiliesExist();
      return table;
    }
  }

  /**
   * For commands that only read. HBase shows a table's settings only to users who may change them,
   * so for others it is taken to be as the job would create it, with the {@code lifeMillis} that
   * each family had at the last load.
   */
  public static TargetTable inspectToRead(
      Connection connection, Target target, HBaseClient.Call<String, Long> lifeMillis)
      throws IOException {
    try {
      return inspect(connection, target);
    } catch (AccessDeniedException mayOnlyRead) {
      TableDescriptorBuilder assumed =
          TableDescriptorBuilder.newBuilder(TableName.valueOf(target.table()));
      for (Target.Family mapped : target.families()) {
        ColumnFamilyDescriptorBuilder family = NewTable.family(mapped, target.create());
        long life = lifeMillis.with(mapped.name());
        if (life != Lifetimes.FOREVER) {
          family.setTimeToLive((int) (life / 1000)).setMinVersions(0);
        }
        assumed.setColumnFamily(family.build());
      }
      return new TargetTable(connection, target, assumed.build(), true);
    }
  }

  public TargetTable existing() {
    if (!exists) {
      throw new Failure(
          ErrorCode.NO_TABLE,
          "HBase has no table " + name() + " yet.",
          "Load a slice with `run` first.");
    }
    return this;
  }

  private void checkFamiliesExist() {
    Failure.throwIfAny(
        target.families().stream()
            .filter(family -> !familyNames().contains(family.name()))
            .map(
                family ->
                    new Problem(
                        ErrorCode.NO_FAMILY,
                        "%s.families: the table %s has no family %s, only %s."
                            .formatted(
                                target.section(),
                                name(),
                                family.name(),
                                String.join(", ", familyNames())),
                        "Correct the name, or add the family in the HBase shell."))
            .toList());
  }

  /** A bulk load would not notice. */
  public void checkWritable() {
    if (descriptor.isReadOnly()) {
      throw new Failure(
          ErrorCode.TABLE_READ_ONLY,
          "The table %s is read-only.".formatted(name()),
          "If it may be changed, say so in the HBase shell: alter '%s', READONLY => 'false'"
              .formatted(name()));
    }
  }

  /** Saved rows would be a copy in the clear. */
  public void checkKeepsLoads() {
    for (ColumnFamilyDescriptor family : mappedFamilies()) {
      if (target.keepLoads() > 0 && family.getEncryptionType() != null) {
        throw new Failure(
            ErrorCode.UNFIT_FAMILY,
            "The family %s of %s is encrypted, and target.keep_loads would keep its values in work_dir unencrypted."
                .formatted(family.getNameAsString(), name()),
            "Remove target.keep_loads. `undo` then reads the earlier rows from the source.");
      }
    }
  }

  /** Refuses families for which HFiles would do less than Puts do. */
  public void checkTakesHFiles(List<ColumnFamilyDescriptor> families) {
    boolean replicationSettled =
        target.bulkReplication() != Target.BulkReplication.UNKNOWN
            || connection
                .getConfiguration()
                .getBoolean(HConstants.REPLICATION_BULKLOAD_ENABLE_KEY, false);
    List<Problem> problems = new ArrayList<>();
    for (ColumnFamilyDescriptor family : families) {
      String where = "The family %s of %s".formatted(family.getNameAsString(), name());
      if (family.getEncryptionType() != null || family.isMobEnabled()) {
        problems.add(
            new Problem(
                ErrorCode.UNFIT_FAMILY,
                "%s %s, which only the region servers can write."
                    .formatted(where, family.isMobEnabled() ? "uses MOB files" : "is encrypted"),
                "Load it with --via puts."));
      }
      if (family.isNewVersionBehavior()) {
        problems.add(
            new Problem(
                ErrorCode.UNFIT_FAMILY,
                where
                    + " has NEW_VERSION_BEHAVIOR, under which the delete markers in a file hide nothing"
                    + " if its region is flushing when the file arrives.",
                "Load it with --via puts."));
      }
      if (family.getScope() != HConstants.REPLICATION_SCOPE_LOCAL && !replicationSettled) {
        problems.add(
            new Problem(
                ErrorCode.REPLICATED_FAMILY,
                where + " is replicated, and by default HBase does not replicate bulk loads.",
                "Load it with --via puts. Or set target.bulk_replication to enabled if the servers"
                    + " have hbase.replication.bulkload.enabled, or to not_needed if the peers"
                    + " can do without this data."));
      }
    }
    Failure.throwIfAny(problems);
  }

  public TableName name() {
    return descriptor.getTableName();
  }

  /** All of the table's families, in HBase's order. */
  public List<String> familyNames() {
    return Arrays.stream(descriptor.getColumnFamilies())
        .map(ColumnFamilyDescriptor::getNameAsString)
        .toList();
  }

  public List<ColumnFamilyDescriptor> mappedFamilies() {
    return target.families().stream()
        .map(family -> descriptor.getColumnFamily(Bytes.toBytes(family.name())))
        .toList();
  }

  /** The families of those of the columns that the table has. */
  public List<ColumnFamilyDescriptor> familiesOf(Collection<ColumnName> columns) {
    return Arrays.stream(descriptor.getColumnFamilies())
        .filter(
            family -> columns.stream().anyMatch(c -> c.family().equals(family.getNameAsString())))
        .toList();
  }

  /** With MIN_VERSIONS, the newest cells outlive the TTL. */
  public Lifetimes lifetimes() {
    return new Lifetimes(
        Arrays.stream(descriptor.getColumnFamilies())
            .map(
                family ->
                    new MergeSpec.Family(
                        family.getNameAsString(),
                        family.getTimeToLive() == HConstants.FOREVER || family.getMinVersions() > 0
                            ? Lifetimes.FOREVER
                            : family.getTimeToLive() * 1000L))
            .toList());
  }
}
