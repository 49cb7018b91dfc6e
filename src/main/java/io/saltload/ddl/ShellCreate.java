package io.saltload.ddl;

import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Target;
import io.saltload.problem.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The HBase shell's commands that create the table. */
final class ShellCreate {
  private ShellCreate() {}

  static Definition of(Job job, BoundJob bound) {
    Target target = job.target();
    Target.Create create = target.createOrDefault();
    List<String> arguments = new ArrayList<>(List.of(ruby(target.table())));
    for (Target.Family family : target.families()) {
      StringBuilder hash = new StringBuilder("{NAME => " + ruby(family.name()));
      create
          .attributesOf(family.name())
          .forEach((name, value) -> hash.append(", " + name + " => " + ruby(value)));
      arguments.add(hash + "}");
    }
    List<byte[]> splits = create.knownSplits(bound.key());
    if (!splits.isEmpty()) {
      arguments.add(
          splits.stream()
              .map(ShellCreate::split)
              .collect(Collectors.joining(", ", "{SPLITS => [", "]}")));
    }
    String text = "create " + String.join(",\n  ", arguments);
    if (!target.namespace().isEmpty()) {
      text = "create_namespace " + ruby(target.namespace()) + "\n" + text;
    }
    return new Definition(
        text,
        splits.isEmpty() && create.regions() > 1
            ? List.of(
                "The table has one region, since no salt tells where to split it. Give"
                    + " target.create.splits, or let `run` create it from a sample of the keys.")
            : List.of());
  }

  private static String ruby(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  /** The shell resolves a split's escapes itself, so they must reach it as text. */
  private static String split(byte[] key) {
    return "'" + Printable.bytes(key).replace("'", "\\x27") + "'";
  }
}
