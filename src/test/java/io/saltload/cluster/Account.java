package io.saltload.cluster;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;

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

  Account with(String variable, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value);
    return new Account(release, folder, more);
  }

  Account without(String variable) {
    Map<String, String> rest = new HashMap<>(environment);
    rest.remove(variable);
    return new Account(release, folder, rest);
  }

  Finished saltload(String... arguments) {
    return release.saltload(folder, environment, List.of(arguments));
  }

  Finished inClientMode(String... arguments) {
    return saltload(ArrayUtils.addAll(arguments, "--master", "yarn"));
  }

  Finished inClusterMode(String... arguments) {
    return inClientMode(ArrayUtils.addAll(arguments, "--deploy-mode", "cluster"));
  }

  Finished sparkSubmit(String... arguments) {
    return release.sparkSubmit(folder, environment, List.of(arguments));
  }
}
