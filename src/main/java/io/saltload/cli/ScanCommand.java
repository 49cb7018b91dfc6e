package io.saltload.cli;

import io.saltload.api.RowKeys;
import io.saltload.cell.Column;
import io.saltload.hbase.HBaseClient;
import io.saltload.hbase.TargetTable;
import io.saltload.job.Job;
import io.saltload.merge.Lifetimes;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.scan.RecordedSchema;
import io.saltload.scan.RowOrder;
import io.saltload.scan.RowPrinter;
import io.saltload.scan.RowPrinter.Format;
import io.saltload.scan.RowScan;
import io.saltload.scan.TableView;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "scan",
    description = "Reads the rows of a key or prefix, decoded, across salt buckets where needed.",
    footer =
        "%nExample: saltload scan conf/seller_top_500.yaml --slice 2026-12-30T07 cat_id=12"
            + " bc_type=B%n           --order-by rank_amt --limit 10 --columns seller_nick,pay_amt")
final class ScanCommand implements Callable<Integer> {
  private static final int TABLE_LIMIT = 20;

  @Spec private CommandSpec spec;
  @Mixin private LookupArguments arguments;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most rows to print, or 0 for all. Default: 20 in a table, else all.")
  private @Nullable Integer limit;

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = ",",
      description = "The columns to print, by name or family:qualifier; rowkey is the full key.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (default), json (one object a line) or csv.")
  private Format format = Format.TABLE;

  @Option(
      names = "--order-by",
      paramLabel = "NAME",
      description = "Sort by this column instead of by key. It reads all matching rows first.")
  private @Nullable String orderBy;

  @Option(names = "--descending", description = "With --order-by, put the largest first.")
  private boolean descending;

  @Option(
      names = "--caching",
      paramLabel = "N",
      description = "Rows to fetch in one request. Default: 1000, or fewer under a limit.")
  private @Nullable Integer caching;

  @Option(
      names = "--batch",
      paramLabel = "N",
      description = "Cells to fetch at a time, for very wide rows. Default: whole rows.")
  private @Nullable Integer batch;

  /** Gives the next row, or null after the last. */
  private interface Rows {
    @Nullable List<@Nullable Object> next() throws IOException;
  }

  @Override
  public Integer call() throws IOException {
    checkOptions();
    Job main = arguments.job();
    Job job = arguments.table(main);
    try (Connections connections = new Connections(Console.progress(spec.commandLine()))) {
      HBaseClient hbase = connections.hbase();
      TargetTable target =
          hbase.call(
              "the table " + job.target().table(),
              c ->
                  TargetTable.inspectToRead(c, job.target(), family -> Lifetimes.FOREVER)
                      .existing());
      try (Table table = hbase.connection().getTable(target.name())) {
        scan(job, RecordedSchema.of(hbase, main), table);
      }
    }
    return 0;
  }

  private void scan(Job job, List<Column> schema, Table table) throws IOException {
    if (arguments.hasSlice() && job.partsHoldingSlice() == 0) {
      spec.commandLine()
          .getErr()
          .println("The key does not tell slices apart, so other slices may show.");
    }
    TableView view = new TableView(job, schema);
    List<String> shown = columns.isEmpty() ? view.names(format == Format.TABLE) : columns;
    List<String> read = new ArrayList<>(shown.stream().map(String::strip).toList());
    if (orderBy != null) {
      read.add(orderBy);
    }
    // One row past the limit shows whether there are more.
    long needed = orderBy == null ? mostRows() + 1 : Long.MAX_VALUE;
    try (RowScan scan = new RowScan(view, arguments.lookup(job, RowKeys.of(job, schema)), read)) {
      scan.open(
          table,
          new RowScan.Fetch(
              caching == null ? (int) Math.min(1000, needed) : caching, batch == null ? 0 : batch));
      List<String> names = scan.names().subList(0, shown.size());
      print(job, names, orderBy == null ? scan::next : sorted(scan));
    }
  }

  private Rows sorted(RowScan scan) throws IOException {
    Iterator<List<@Nullable Object>> rows =
        RowOrder.first(scan, descending, mostRows() + 1).iterator();
    return () -> rows.hasNext() ? rows.next() : null;
  }

  private void print(Job job, List<String> names, Rows rows) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    RowPrinter printer = format.printer(names, job.zone(), out, Console.isTerminal());
    long printed = 0;
    List<@Nullable Object> row = rows.next();
    while (row != null && printed < mostRows()) {
      printer.print(row);
      printed++;
      // Nothing else tells that a reader such as head has gone.
      row = printed % 1000 == 0 && out.checkError() ? null : rows.next();
    }
    printer.finish();
    out.flush();
    String more = row == null ? "." : ", and there are more: --limit 0 prints all.";
    spec.commandLine().getErr().println(printed + (printed == 1 ? " row" : " rows") + more);
  }

  private long mostRows() {
    int rows = limit != null ? limit : format == Format.TABLE ? TABLE_LIMIT : 0;
    return rows == 0 ? Long.MAX_VALUE - 1 : rows;
  }

  private void checkOptions() {
    requireAtLeast("--limit", limit, 0);
    requireAtLeast("--caching", caching, 1);
    requireAtLeast("--batch", batch, 1);
    if (descending && orderBy == null) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT, "--descending needs a column.", "Add --order-by NAME.");
    }
  }

  private static void requireAtLeast(String option, @Nullable Integer value, int least) {
    if (value != null && value < least) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT, option + " is " + value + ".", "Give " + least + " or more.");
    }
  }
}
