package io.saltload.cluster;

import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** A region server whose clock is off by the given milliseconds. */
public final class SkewedServer {
  private SkewedServer() {}

  public static void main(String[] arguments) throws Exception {
    long skew = Long.parseLong(arguments[0]);
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + skew);
    HRegionServer.main(new String[] {"start"});
  }
}
