package io.saltload.cli;

import io.saltload.job.Slice;
import io.saltload.problem.Printable;
import io.saltload.sandbox.EmbeddedHBase;
import io.saltload.sandbox.EmbeddedHive;
import io.saltload.sandbox.Installation;
import io.saltload.sandbox.Isolation;
import io.saltload.sandbox.SellerTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = "Loads made-up sellers from a temporary Hive into a temporary HBase.",
    footer = "%nExample: saltload demo")
final class DemoCommand implements Callable<Integer> {
  private static final String HOUR = "2026-12-30T07";
  private static final int CATEGORIES = 200;
  private static final int AFTER_OTHER_HOOKS = 0;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    Isolation.require();
    Path folder = Files.createTempDirectory("saltload-demo");
    ShutdownHookManager.get()
        .addShutdownHook(() -> FileUtil.fullyDelete(folder.toFile()), AFTER_OTHER_HOOKS);
    // The job's work_dir lies in the user's home.
    System.setProperty("user.home", folder.toString());

    PrintWriter err = spec.commandLine().getErr();
    err.println("Starting Hive and HBase");
    try (EmbeddedHBase hbase = EmbeddedHBase.start(folder.resolve("hbase"));
        SparkSession spark =
            Isolation.localSpark(EmbeddedHive.sparkSettings(folder.resolve("hive")))) {
      hbase.clientSettings().forEach((k, v) -> System.setProperty("spark.hadoop." + k, v));
      err.printf(
          "Generating %s: 500 sellers in each of %d categories%n", SellerTable.NAME, CATEGORIES);
      SellerTable.generate(
          spark, Slice.ofId(HOUR), (long) CATEGORIES * SellerTable.SELLERS_PER_CATEGORY);
      return loadAndScan();
    }
  }

  private int loadAndScan() {
    String job = Installation.sellerJob().toString();
    int code = saltload("run", job, "--slice", HOUR);
    if (code == 0) {
      code =
          saltload(
              "scan",
              job,
              "--slice",
              HOUR,
              "cat_id=" + SellerTable.FIRST_CATEGORY,
              "--order-by=rank_amt",
              "--limit=10",
              "--columns=rank_amt,seller_id,seller_nick,bc_type,cat_name,pay_amt");
    }
    spec.commandLine().getOut().println("\nTo try your own table: saltload sandbox");
    return code;
  }

  private int saltload(String... args) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(
        Stream.of(args)
            .map(Printable::shellWord)
            .collect(Collectors.joining(" ", "\n$ saltload ", "")));
    return Main.execute(args, out, spec.commandLine().getErr());
  }
}
