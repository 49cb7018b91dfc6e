package io.saltload.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** A site's latest YARN application, as an operator would look at it. */
final class Yarn {
  private final YarnClient client = YarnClient.createYarnClient();
  private final SiteFiles files;

  Yarn(Site site) {
    files = site.files();
    client.init(site.conf());
    client.start();
  }

  int attempts() throws IOException, YarnException {
    return client.getApplicationAttempts(latest().getApplicationId()).size();
  }

  /** Has the node manager kill the driver, as when it is preempted or out of memory. */
  void failAttempt() throws IOException, YarnException {
    client.failApplicationAttempt(latest().getCurrentApplicationAttemptId());
  }

  /** What the driver and the executors printed. */
  String logs() throws IOException, YarnException {
    File folder = files.root().resolve("containers/" + latest().getApplicationId()).toFile();
    StringBuilder text = new StringBuilder();
    for (File file : FileUtils.listFiles(folder, null, true)) {
      if (file.getName().startsWith("std")) {
        text.append(Files.readString(file.toPath()));
      }
    }
    return text.toString();
  }

  private ApplicationReport latest() throws IOException, YarnException {
    return client.getApplications().stream()
        .max(Comparator.comparing(ApplicationReport::getApplicationId))
        .orElseThrow();
  }
}
