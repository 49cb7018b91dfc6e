package io.saltload.cli;

import io.saltload.datapath.CommandOptions;
import io.saltload.plan.Request;
import io.saltload.plan.Waiver;
import java.util.HashSet;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that write to the table have in common with {@code plan}. */
final class LoadOptions {
  @Mixin private ViaOptions via;

  @Option(
      names = "--accept",
      paramLabel = "CHECK",
      split = ",",
      hideParamSyntax = true,
      description =
          "Skip a check: ${COMPLETION-CANDIDATES}. The ledger records it. You can repeat the option.")
  private Set<Waiver> accepted = new HashSet<>();

  @Mixin private WaitOption wait;

  CommandOptions options() {
    return via.options(wait.limit());
  }

  Request request(JobArgument job) {
    return Request.accepting(Set.copyOf(accepted), job.suggestions(via.isPuts()));
  }
}
