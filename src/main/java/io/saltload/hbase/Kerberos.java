package io.saltload.hbase;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.UserGroupInformation;

/** Finds out at once that a login is missing. HBase's client would retry for minutes. */
public final class Kerberos {
  private static final String HBASE_TOKEN = "HBASE_AUTH_TOKEN";
  private static final String LOG_IN = "Run kinit, or pass --principal NAME --keytab FILE.";

  private Kerberos() {}

  /** Hadoop needs a ticket, or the tokens that a driver on YARN is given. */
  public static void requireHadoopLogin() {
    UserGroupInformation user = currentUser();
    if (UserGroupInformation.isSecurityEnabled()
        && !hasTicket(user)
        && user.getTokens().isEmpty()) {
      throw new Failure(
          ErrorCode.NO_CREDENTIALS,
          "The cluster uses Kerberos, and there is no valid ticket.",
          LOG_IN);
    }
  }

  public static void requireHBaseLogin(Configuration conf) {
    // With a keytab in its settings, HBase's client logs in by itself.
    if (!User.isHBaseSecurityEnabled(conf) || conf.get("hbase.client.keytab.file") != null) {
      return;
    }
    if (!UserGroupInformation.isSecurityEnabled()) {
      throw new Failure(
          ErrorCode.NO_CREDENTIALS,
          "HBase uses Kerberos, but hadoop.security.authentication is not kerberos here.",
          "Point HADOOP_CONF_DIR at the folder of the cluster's core-site.xml.");
    }
    requireHadoopLogin();
    UserGroupInformation user = currentUser();
    if (!hasTicket(user)
        && user.getTokens().stream().noneMatch(t -> t.getKind().toString().equals(HBASE_TOKEN))) {
      throw new Failure(
          ErrorCode.NO_CREDENTIALS,
          "HBase uses Kerberos, and this process has neither a ticket nor a token for it.",
          "Pass --principal NAME --keytab FILE. Or let spark-submit fetch a token: give it"
              + " hbase-site.xml in --files, and see that HBase runs the TokenProvider"
              + " coprocessor.");
    }
  }

  private static UserGroupInformation currentUser() {
    try {
      return UserGroupInformation.getCurrentUser();
    } catch (IOException e) {
      throw new Failure(
          ErrorCode.NO_CREDENTIALS, "Hadoop could not log in: " + e.getMessage(), LOG_IN, e);
    }
  }

  /** A proxy user acts on the real user's ticket. */
  private static boolean hasTicket(UserGroupInformation user) {
    return Objects.requireNonNullElse(user.getRealUser(), user).hasKerberosCredentials();
  }
}
