package io.saltload.hbase;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Table;

/** A task's own way to the target table. */
public record TaskConnection(Connection connection, Table table) implements Closeable {

  public static TaskConnection open(Configuration conf, String table) throws IOException {
    Kerberos.requireHBaseLogin(conf);
    Connection connection = ConnectionFactory.createConnection(conf);
    return new TaskConnection(connection, connection.getTable(TableName.valueOf(table)));
  }

  @Override
  public void close() throws IOException {
    try (connection) {
      table.close();
    }
  }
}
