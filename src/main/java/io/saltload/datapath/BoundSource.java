package io.saltload.datapath;

import io.saltload.command.JobSource;
import io.saltload.command.RunLog;
import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Spelling;
import io.saltload.hbase.HBaseClient;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.phoenix.PhoenixTables;
import io.saltload.plan.JobDefinition;
import io.saltload.source.RowSource;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.HiveSource;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A job's source and the job bound to its schema, opened when first asked for. */
final class BoundSource implements JobSource {
  private final SparkAccess spark;
  private final HBaseClient hbase;
  private final Job job;
  private final RunLog log;
  private @Nullable RowSource rows;
  private @Nullable BoundJob bound;

  BoundSource(SparkAccess spark, HBaseClient hbase, Job job, RunLog log) {
    this.log = log;
    this.spark = spark;
    this.hbase = hbase;
    this.job = job;
  }

  @Override
  public void prepare() {
    spark.warmUp();
  }

  @Override
  public JobDefinition open(Slice example) throws IOException {
    if (bound == null) {
      SparkSession session = spark.session();
      log.prepared("spark");
      rows = HiveSource.open(session, job, example);
      BoundJob binding = BoundJob.bind(job, rows.schema());
      hbase.run("Phoenix's catalog", connection -> PhoenixTables.check(connection, job, binding));
      for (Job index : job.indexes()) {
        BoundJob own = binding.index(index.target().table()).job();
        hbase.run("Phoenix's catalog", connection -> PhoenixTables.check(connection, index, own));
      }
      bound = binding;
    }
    return JobDefinition.of(job, bound);
  }

  @Override
  public DigestSet listedValues(Spelling spelling) {
    return ListSource.read(spark.session(), job, spelling);
  }

  @Override
  public List<SourceSlice> survey(List<Slice> slices) {
    log.prepared("ledger");
    List<SourceSlice> found = rows().survey(slices);
    log.prepared("survey");
    return found;
  }

  Job job() {
    return job;
  }

  RowSource rows() {
    return Objects.requireNonNull(rows, "The source has not been opened");
  }

  BoundJob bound() {
    return Objects.requireNonNull(bound, "The source has not been opened");
  }
}
