<?xml version="1.0" encoding="UTF-8"?>
<!-- Phoenix's driver and coprocessors, with the unshaded HBase that they are built against. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.saltload</groupId>
  <artifactId>phoenix-classpath</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
      <version>2.6.1-hadoop3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.phoenix</groupId>
      <artifactId>phoenix-core</artifactId>
      <version>5.2.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.phoenix</groupId>
      <artifactId>phoenix-hbase-compat-2.6.0</artifactId>
      <version>5.2.1</version>
    </dependency>
  </dependencies>
</project>
