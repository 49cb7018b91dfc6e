package io.saltload.scan;

import io.saltload.cell.Column;
import io.saltload.job.Job;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Ledger;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Connection;

/** The source's column types, for commands that do not start Spark to ask Hive. */
public final class RecordedSchema {
  private RecordedSchema() {}

  /** The columns as of the job's last load, or none if the ledger has no load of it. */
  public static List<Column> of(Connection hbase, Job job) throws IOException {
    JobRecord record = new Ledger(hbase, job).read().job();
    return record == null ? List.of() : record.schema();
  }
}
