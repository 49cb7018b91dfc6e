package io.saltload.job;

import java.io.InputStream;

/** Reads a job file. */
public final class JobFile {
  private JobFile() {}

  /**
   * Parses and checks the file, which messages call {@code name}.
   *
   * @throws io.saltload.problem.Failure with all of the file's problems
   */
  public static Job read(String name, InputStream yaml) {
    throw new UnsupportedOperationException();
  }
}
