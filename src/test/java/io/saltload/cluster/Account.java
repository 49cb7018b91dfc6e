package io.saltload.cluster;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Someone's shell on a site's edge node. With Kerberos, they hold a ticket if the KDC left one. */
record Account(Release release, Path folder, Map<String, String> environment) {
  static Account of(String user, Site site, Release release, Path folder) {
    SiteFiles files = site.files();
    Map<String, String> environment = new HashMap<>();
    environment.put("HADOOP_CONF_DIR", files.hadoopConf().toString());
    environment.put("HBASE_CONF_DIR", files.hbaseConf().toString());
    if (files.kerberos()) {
      environment.put("KRB5CCNAME", "FILE:" + files.root().resolve(user + ".ticket"));
      environment.put("JAVA_TOOL_OPTIONS", "-Djava.security.krb5.conf=" + files.krb5Conf());
    } else {
      environment.put("HADOOP_USER_NAME", user);
    }
    return new Account(release, folder, environment);
  }

  Account without(String variable) {
    Map<String, String> rest = new HashMap<>(environment);
    rest.remove(variable);
    return new Account(release, folder, rest);
  }

  Finished saltload(String... arguments) {
    return release.saltload(folder, environment, List.of(arguments));
  }

  Finished sparkSubmit(String... arguments) {
    return release.sparkSubmit(folder, environment, List.of(arguments));
  }
}
