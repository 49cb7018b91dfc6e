package io.saltload.command;

import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Spelling;
import io.saltload.job.Slice;
import io.saltload.plan.JobDefinition;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.List;

/** A job's source, as commands see it. It is opened by {@link #open}, and by nothing else. */
public interface JobSource {
  /**
   * Says that {@link #open} is coming, so that what needs no cluster can start in the background.
   */
  default void prepare() {}

  /** Checks the source, with {@code example} filled into its SQL, and binds the job to it. */
  JobDefinition open(Slice example) throws IOException;

  /** Reads the list of {@code source.exclude} as it is now. That needs no {@link #open}. */
  DigestSet listedValues(Spelling spelling);

  List<SourceSlice> survey(List<Slice> slices);
}
