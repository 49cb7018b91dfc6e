package io.saltload.hfile;

import java.lang.reflect.Proxy;
import org.apache.hadoop.hbase.io.MetricsIOSource;
import org.apache.hadoop.hbase.io.MetricsIOWrapper;
import org.apache.hadoop.hbase.regionserver.MetricsRegionServerSourceFactoryImpl;

/**
 * Stops HFiles from reporting latencies to Hadoop's metrics. HBase does that through
 * package-private Hadoop classes, which fails with IllegalAccessError under spark-submit, where
 * this jar has a class loader of its own. HBase finds this class through META-INF/services.
 */
public final class NoFileMetrics extends MetricsRegionServerSourceFactoryImpl {
  @Override
  public MetricsIOSource createIO(MetricsIOWrapper unused) {
    return (MetricsIOSource)
        Proxy.newProxyInstance(
            MetricsIOSource.class.getClassLoader(),
            new Class<?>[] {MetricsIOSource.class},
            (source, method, arguments) -> null);
  }
}
