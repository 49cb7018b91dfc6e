package io.saltload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.ManualPage;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the README and the task pages, and checks the manual's links. */
class ManualTest {
  private static final TestCluster CLUSTER = TestCluster.get();
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  @TempDir private Path folder;

  @BeforeAll
  static void createDatabase() {
    CLUSTER.sql("CREATE DATABASE manual");
  }

  /** Tables get names that no other test uses. */
  private static String page(String path) throws IOException {
    return Files.readString(Path.of(path)).replace("dw.", "manual.");
  }

  @Test
  void theFirstLoadGivesWhatItShows() throws IOException {
    String page = page("docs/first-load.md").replace("shop.orders", "manual.first_orders");

    new ManualPage(folder).follow(page);

    assertThat(folder.resolve("plan.html")).isNotEmptyFile();
  }

  @Test
  void theReadmeGivesWhatItShows() throws IOException {
    CLUSTER.sql(
        """
        CREATE TABLE manual.sales STORED AS ORC PARTITIONED BY (dt) AS
        SELECT id % 200 AS shop_id, id AS order_id, cast(id % 97 + 0.5 AS DECIMAL(9,2)) AS amount,
          'paid' AS status, '20261230' AS dt
        FROM range(600)""");
    String readme = page("README.md");
    ManualPage reader = new ManualPage(folder);

    reader.follow(readme.substring(0, readme.indexOf("\n## Take over")));
    reader.follow(readme.substring(readme.indexOf("\n## Undo")));

    assertThat(reader.run("saltload status sales.yaml")).contains("withdrawn");
  }

  @Test
  void theReadmesTakeoverIsTheOneThatIsTested() throws IOException {
    String page = page("docs/replacing-a-job.md");
    int start = page.indexOf("```console");

    assertThat(page("README.md")).contains(page.substring(start, page.indexOf("```\n", start)));
  }

  @Test
  void undoAndUnloadGiveWhatTheyShow() throws IOException {
    CLUSTER.sql(
        """
        CREATE TABLE manual.prices STORED AS ORC PARTITIONED BY (dt) AS
        SELECT * FROM VALUES ('a', 5, '20261230'), ('b', 7, '20261230'),
          ('a', 0, '20261231'), ('b', 0, '20261231'), ('c', 0, '20261231') AS t(sku, price, dt)""");
    CLUSTER.sql(
        """
        CREATE TABLE manual.old_orders STORED AS ORC PARTITIONED BY (dt) AS
        SELECT * FROM VALUES ('1', 5, '20261202'), ('2', 7, '20261230') AS t(order_id, n, dt)""");
    String page = page("docs/undo.md");
    int firstCommand = page.indexOf("```console");
    ManualPage reader = new ManualPage(folder);
    reader.follow(page.substring(0, firstCommand));
    reader.run("saltload run prices.yaml --slice 2026-12-30");
    reader.run("saltload run prices.yaml --slice 2026-12-31");
    reader.run("saltload init manual.old_orders --key order_id > orders.yaml");
    reader.run("saltload backfill orders.yaml --from 2026-12-02 --to 2026-12-30 --accept gaps");

    int correction = page.indexOf("When the source is corrected");
    reader.follow(page.substring(firstCommand, correction));
    CLUSTER.sql(
        "INSERT OVERWRITE manual.prices PARTITION (dt = '20261231') VALUES ('a', 6), ('b', 8)");
    reader.follow(page.substring(correction));

    assertThat(reader.run("saltload scan orders.yaml --columns order_id").lines())
        .containsExactly("order_id", "1");
  }

  @Test
  void theLoadBesideAStreamGivesWhatItShows() throws IOException {
    String page = page("docs/streams.md");
    Matcher shown =
        Pattern.compile("put '(\\w+)', '(\\w+)', 'd:(\\w+)', '(\\w+)', (\\d+)").matcher(page);
    assertThat(shown.find()).isTrue();
    try (Admin admin = CLUSTER.hbase().getAdmin();
        Table table = CLUSTER.hbase().getTable(TableName.valueOf(shown.group(1)))) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(table.getName())
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
              .build());
      table.put(
          new Put(Bytes.toBytes(shown.group(2)), Long.parseLong(shown.group(5)))
              .addColumn(
                  Bytes.toBytes("d"),
                  Bytes.toBytes(shown.group(3)),
                  Bytes.toBytes(shown.group(4))));
    }

    new ManualPage(folder).follow(page);
  }

  @Test
  void anIndexAndAMoveToANewKeyGiveWhatTheyShow() throws IOException {
    ManualPage reader = new ManualPage(folder);

    reader.follow(page("docs/indexes.md"));

    assertThat(reader.run("saltload status purchases_v2.yaml")).contains("loaded");
  }

  @Test
  void theErasureGivesWhatItShows() throws IOException {
    ManualPage reader = new ManualPage(folder);
    String page = page("docs/erasing.md");
    reader.follow(page);
    assertThat(reader.run("saltload erase visits.yaml"))
        .contains(StringUtils.substringBetween(page, "```text\n", "```").split("\n"));
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    List<Path> pages = new ArrayList<>(List.of(Path.of("README.md"), Path.of("CHANGELOG.md")));
    try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
      docs.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page + ": " + link.group());
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
