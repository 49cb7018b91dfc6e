package io.saltload.cli;

import io.saltload.hbase.HBaseSettings;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.spark.SparkConf;
import org.apache.spark.security.HadoopDelegationTokenProvider;
import org.slf4j.LoggerFactory;
import scala.Option;
import scala.Tuple2;

/**
 * Gets HBase's token for executors and for a driver on YARN, which have no Kerberos ticket. Spark
 * calls it, in cluster mode before main runs. Spark's own provider sees only an hbase-site.xml on
 * spark-submit's classpath; this one looks wherever the driver will.
 */
public final class HBaseTokens implements HadoopDelegationTokenProvider {
  @Override
  public String serviceName() {
    return "saltload";
  }

  @Override
  public boolean delegationTokensRequired(SparkConf spark, Configuration hadoop) {
    return UserGroupInformation.isSecurityEnabled();
  }

  @Override
  public Option<Object> obtainDelegationTokens(
      Configuration hadoop, SparkConf spark, Credentials credentials) {
    try {
      Configuration conf = settings(hadoop, spark);
      if (HBaseSettings.namesCluster(conf) && User.isHBaseSecurityEnabled(conf)) {
        try (Connection hbase = ConnectionFactory.createConnection(conf)) {
          Token<?> token = ClientTokenUtil.obtainToken(hbase);
          credentials.addToken(token.getService(), token);
        }
      }
    } catch (IOException e) {
      // A bulk load from a driver with a ticket needs no token. What does need one will say so.
      LoggerFactory.getLogger(HBaseTokens.class).warn("HBase gave no delegation token", e);
    }
    return Option.empty();
  }

  private static Configuration settings(Configuration hadoop, SparkConf spark) throws IOException {
    Configuration conf = HBaseSettings.load();
    for (String name : spark.get("spark.yarn.dist.files", "").split(",")) {
      if (name.endsWith("/hbase-site.xml")) {
        Path file = new Path(URI.create(name));
        conf.addResource(file.getFileSystem(hadoop).open(file), name);
      }
    }
    for (Tuple2<String, String> setting : spark.getAllWithPrefix("spark.hadoop.")) {
      conf.set(setting._1(), setting._2());
    }
    return conf;
  }
}
