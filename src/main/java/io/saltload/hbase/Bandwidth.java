package io.saltload.hbase;

import org.apache.hbase.thirdparty.com.google.common.primitives.Ints;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.RateLimiter;

/**
 * A limit on the bytes a second that go to HBase. Each handing over is paid for by a wait before
 * the next.
 */
public final class Bandwidth {
  private static final int UNIT = 1 << 10;

  private final RateLimiter units;

  /** It may be infinite. */
  public Bandwidth(double bytesPerSecond) {
    units = RateLimiter.create(bytesPerSecond / UNIT);
  }

  public static Bandwidth unlimited() {
    return new Bandwidth(Double.POSITIVE_INFINITY);
  }

  public double bytesPerSecond() {
    return units.getRate() * UNIT;
  }

  public boolean isLimited() {
    return Double.isFinite(units.getRate());
  }

  public void take(long bytes) {
    units.acquire(Ints.saturatedCast(bytes / UNIT + 1));
  }
}
