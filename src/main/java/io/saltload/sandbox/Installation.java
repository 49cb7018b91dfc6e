package io.saltload.sandbox;

import java.net.URI;
import java.nio.file.Path;

/** Where saltload's files are: the jar is in target/ of a checkout, or in lib/ of a release. */
public final class Installation {
  private Installation() {}

  static Path jar() {
    return Path.of(
        URI.create(
            Installation.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** The job file that loads {@link SellerTable}, by a short path if there is one. */
  public static Path sellerJob() {
    Path job = jar().resolve("../../conf/seller_top_500.yaml").normalize();
    Path here = Path.of("").toAbsolutePath();
    return job.startsWith(here) ? here.relativize(job) : job;
  }
}
