package io.saltload.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClockAndXmlTest {
  @TempDir private Path folder;

  @Test
  void backfillAcrossBothClockChangesLoadsEachPartitionOnce() throws IOException {
    ScheduledJob job = new ScheduledJob("berlin_sellers", "Europe/Berlin", folder);
    // On 30 March the clocks skip 02:00, and on 26 October they show it twice.
    job.fill(
        5, "2031-03-30T01", "2031-03-30T03", "2031-10-26T01", "2031-10-26T02", "2031-10-26T03");

    assertThat(backfill(job, "2031-03-30T00:00Z", "2031-03-30T01:00Z"))
        .containsExactly("2031-03-30T01", "2031-03-30T03");
    assertThat(backfill(job, "2031-10-25T23:00Z", "2031-10-26T02:00Z"))
        .containsExactly("2031-10-26T01", "2031-10-26T02", "2031-10-26T03");
    assertThat(job.keysInHBase()).hasSize(25);
  }

  @Test
  void separatorSurvivesHadoopsXmlAsPrintableText() throws IOException {
    ScheduledJob job = new ScheduledJob("xml_sellers", "UTC", folder);
    job.fill(5, "2031-03-04T00");
    Configuration sent = new Configuration(false);
    sent.set("job", Files.readString(job.file()));
    Files.writeString(job.file(), throughXml(sent).get("job"));
    Path report = folder.resolve("report.json");

    Cli run = Cli.run("run", job.file() + "", "--slice=2031030400", "--report=" + report).exits(0);

    assertThat(job.keysInHBase()).hasSize(5).allMatch(key -> key.contains(":md5\4"));
    // Oozie keeps an action's output, and Spark ships Hadoop's settings, as XML.
    assertThat(run.out() + run.err() + Files.readString(report)).doesNotContain("\4");
    assertThat(TestCluster.get().spark().sparkContext().hadoopConfiguration())
        .noneMatch(setting -> setting.getValue().contains("\4"));
  }

  private List<String> backfill(ScheduledJob job, String from, String to) throws IOException {
    Path file = folder.resolve("report.json");
    Cli.run("backfill", job.file() + "", "--from", from, "--to", to, "--report=" + file).exits(0);
    JsonNode report = new ObjectMapper().readTree(file.toFile());
    List<String> slices = report.get("slices").findValuesAsText("slice");
    assertThat(report.get("rows_loaded").asInt()).isEqualTo(5 * slices.size());
    return slices;
  }

  private static Configuration throughXml(Configuration sent) throws IOException {
    StringWriter xml = new StringWriter();
    sent.writeXml(xml);
    Configuration received = new Configuration(false);
    received.addResource(IOUtils.toInputStream(xml.toString(), "UTF-8"));
    return received;
  }
}
