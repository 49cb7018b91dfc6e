package io.saltload.cli;

import io.saltload.api.RowKeys;
import io.saltload.cell.Column;
import io.saltload.cell.Literals;
import io.saltload.hbase.HBaseSettings;
import io.saltload.job.Job;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.rowkey.KeyRange;
import io.saltload.rowkey.KeySelection;
import io.saltload.scan.RecordedSchema;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "key",
    description =
        "Prints a row's key for the HBase shell, or the scan prefix if trailing parts are missing.",
    footer =
        "%nExample: saltload key conf/seller_top_500.yaml --slice 2026-12-30T07 cat_id=12 bc_type=B")
final class KeyCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private LookupArguments arguments;

  @Option(
      names = "--decode",
      paramLabel = "KEY",
      description =
          "Print the values in a key, given as this command or the HBase shell prints it.")
  private @Nullable String encoded;

  @Option(names = "--hex", description = "Print keys, and take the one to decode, as hex digits.")
  private boolean hex;

  @Override
  public Integer call() throws IOException {
    Job main = arguments.job();
    Job job = arguments.table(main);
    if (encoded != null && !arguments.isEmpty()) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--decode takes a key, and no slice or values.",
          "If the key contains spaces, put it between single quotes.");
    }
    RowKeys keys = RowKeys.of(job, recordedSchema(main, job));
    if (encoded == null) {
      printKeys(arguments.lookup(job, keys).selection());
    } else {
      printValues(job, keys, bytesOf(encoded));
    }
    return 0;
  }

  private List<Column> recordedSchema(Job main, Job job) throws IOException {
    List<Column> stated = job.source().types();
    if (job.rowkey().columns().stream()
        .allMatch(name -> stated.stream().anyMatch(c -> c.name().equalsIgnoreCase(name)))) {
      return List.of();
    }
    try (Connections connections = new Connections(Console.progress(spec.commandLine()))) {
      return HBaseSettings.namesCluster(connections.clusters().configuration())
          ? RecordedSchema.of(connections.hbase(), main)
          : List.of();
    }
  }

  private void printKeys(KeySelection selection) {
    List<String> ofSlice = selection.unreached().stream().filter(c -> !arguments.names(c)).toList();
    selection.requireExact(ofSlice);
    List<KeyRange> ranges = selection.ranges();
    for (KeyRange range : ranges) {
      byte[] key = range.start();
      spec.commandLine().getOut().println(hex ? Hex.encodeHexString(key) : forShell(key));
    }
    if (!selection.missing().isEmpty()) {
      String note =
          "%s%s%s: a full key needs %s."
              .formatted(
                  ranges.get(0).wholeKey() ? "A key" : "A prefix, for ROWPREFIXFILTER",
                  ranges.size() > 1 ? ", in each of " + ranges.size() + " buckets" : "",
                  ofSlice.isEmpty() ? "" : ", that covers every slice",
                  String.join(", ", selection.missing()));
      spec.commandLine().getErr().println(Printable.text(note));
    }
  }

  private void printValues(Job job, RowKeys keys, byte[] key) {
    PrintWriter out = spec.commandLine().getOut();
    keys.decode(key)
        .forEach(
            (name, value) -> {
              String text = value == null ? "\\N" : Literals.show(value, job.zone());
              out.println(Printable.text(name + "=" + text));
            });
  }

  /** Only double quotes make the shell's Ruby read \xNN, and in them it would run #{...}. */
  private static String forShell(byte[] key) {
    return '"'
        + Printable.bytes(key).replace("\"", "\\x22").replaceAll("#(?=[{$@])", "\\\\x23")
        + '"';
  }

  private byte[] bytesOf(String text) {
    if (!hex) {
      boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
      return Literals.bytes(quoted ? text.substring(1, text.length() - 1) : text);
    }
    try {
      return Hex.decodeHex(text.strip());
    } catch (DecoderException e) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "'" + Printable.shortened(text) + "' is not pairs of hex digits.",
          "Leave out --hex for a key as the HBase shell prints it.",
          e);
    }
  }
}
