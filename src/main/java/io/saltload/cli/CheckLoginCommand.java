package io.saltload.cli;

import io.saltload.hbase.Kerberos;
import picocli.CommandLine.Command;

/** scripts/saltload runs it before it submits in cluster mode, where main would come too late. */
@Command(name = "check-login", hidden = true)
final class CheckLoginCommand implements Runnable {
  @Override
  public void run() {
    Kerberos.requireHadoopLogin();
  }
}
