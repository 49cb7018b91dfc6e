package io.saltload.cli;

import io.saltload.api.Lookup;
import io.saltload.api.RowKeys;
import io.saltload.job.Job;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The job, slice and COLUMN=VALUE pairs by which {@code key} and {@code scan} find rows. */
final class LookupArguments {
  private static final String NULL = "\\N";

  @Mixin private JobArgument jobFile;
  @Mixin private SliceOption slice;
  @Mixin private IndexOption index;

  @Parameters(
      index = "1..*",
      paramLabel = "COLUMN=VALUE",
      description = "Values of the key's columns, in any order. \\N is NULL.")
  private List<String> pairs = new ArrayList<>();

  Job job() throws IOException {
    return jobFile.read();
  }

  /** The job as it writes the table that is asked for. */
  Job table(Job job) {
    return index.of(job);
  }

  boolean isEmpty() {
    return pairs.isEmpty() && !slice.isGiven();
  }

  boolean hasSlice() {
    return slice.isGiven();
  }

  boolean names(String column) {
    return pairs.stream().anyMatch(pair -> column(pair).equalsIgnoreCase(column));
  }

  Lookup lookup(Job job, RowKeys keys) {
    Lookup lookup = slice.isGiven() ? keys.lookup().slice(slice.of(job)) : keys.lookup();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String pair : pairs) {
      String column = column(pair);
      if (!seen.add(column)) {
        throw mistake(column + " is given twice.", "Give each column one value.");
      }
      String value = pair.substring(pair.indexOf('=') + 1);
      // The JVM puts this in place of each byte of an argument that its locale cannot read.
      if (value.indexOf('\uFFFD') >= 0) {
        throw mistake(
            "The value of " + column + " has characters that this locale cannot read.",
            "Run the command with LC_ALL=C.UTF-8 or another UTF-8 locale.");
      }
      lookup = lookup.where(column, value.equals(NULL) ? null : value);
    }
    return lookup;
  }

  private static String column(String pair) {
    int sign = pair.indexOf('=');
    if (sign < 1) {
      throw mistake(
          "'" + Printable.shortened(pair) + "' is not COLUMN=VALUE.",
          "Write it like cat_id=12, with no spaces around the sign.");
    }
    return pair.substring(0, sign).strip();
  }

  private static Failure mistake(String message, String advice) {
    return new Failure(ErrorCode.BAD_ARGUMENT, message, advice);
  }
}
