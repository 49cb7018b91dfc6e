package io.saltload.cli;

import io.saltload.plan.Request;
import io.saltload.plan.Waiver;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The one waiver of the commands that only read the table. */
final class AcceptTagsOption {
  private enum Check {
    TAGS
  }

  @Option(
      names = "--accept",
      paramLabel = "tags",
      description = "Go on although cells have their own TTLs, labels or ACLs.")
  private @Nullable Check accepted;

  Request request(JobArgument job) {
    return Request.accepting(
        accepted == null ? Set.of() : Set.of(Waiver.TAGS), job.suggestions(false));
  }
}
