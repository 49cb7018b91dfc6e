package io.saltload.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.util.Pair;

/**
 * Runs inside a region server, and holds a bulk load there. Files in the servers' working folder
 * arm it, tell which server it has caught, and let it go.
 */
public final class LoadTrap implements RegionCoprocessor, RegionObserver {
  static final String BEFORE = "trap-before";
  static final String AFTER = "trap-after";

  /** A folder with the server's process id as its one file. */
  static final String SPRUNG = "trap-sprung";

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    holdIf(BEFORE);
  }

  @Override
  public void postBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context,
      List<Pair<byte[], String>> staged,
      Map<byte[], List<org.apache.hadoop.fs.Path>> loaded)
      throws IOException {
    holdIf(AFTER);
  }

  private static void holdIf(String armed) throws IOException {
    if (Files.deleteIfExists(Path.of(armed))) {
      Path sprung =
          Files.createFile(Path.of(SPRUNG, String.valueOf(ProcessHandle.current().pid())));
      while (Files.exists(sprung)) {
        LockSupport.parkNanos(20_000_000);
      }
    }
  }
}
