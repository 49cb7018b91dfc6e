package io.saltload.staging;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;

/**
 * Names the HBase cluster that a file was made for. A copy of the ledger on a test cluster may
 * share its work directory with the original, and must not delete the original's files.
 */
public record ClusterMark(String digits) implements Serializable {
  private static final Pattern MARKED = Pattern.compile(".*@([0-9a-f]{8})(\\.json)?");

  public static ClusterMark of(String clusterId) {
    return new ClusterMark(DigestUtils.sha256Hex(clusterId).substring(0, 8));
  }

  public String on(String name) {
    return name + "@" + digits;
  }

  /** Earlier releases marked no name, so nothing tells which cluster needs what they made. */
  boolean isOn(Path path) {
    Matcher marked = MARKED.matcher(path.getName());
    return marked.matches() && marked.group(1).equals(digits);
  }

  public boolean isOfAnotherCluster(Path path) {
    return MARKED.matcher(path.getName()).matches() && !isOn(path);
  }
}
