package io.saltload.cli;

import io.saltload.hbase.Kerberos;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A file named on the command line: on this machine, unless it starts like hdfs:/ or s3a:/. */
record UserFile(FileSystem fs, Path path) {

  static boolean hasScheme(String name) {
    return name.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]+:/.*");
  }

  static UserFile named(String name, Configuration conf) throws IOException {
    return at(hasScheme(name) ? new Path(name) : new Path(new File(name).toURI()), conf);
  }

  static UserFile at(Path path, Configuration conf) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    if (fs instanceof DistributedFileSystem) {
      Kerberos.requireHadoopLogin();
    }
    // Hadoop's hidden .crc files have no place among a user's own.
    return new UserFile(
        fs instanceof ChecksumFileSystem local ? local.getRawFileSystem() : fs, path);
  }
}
