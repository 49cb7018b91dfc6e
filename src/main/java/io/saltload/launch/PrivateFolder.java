package io.saltload.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A folder whose content no other user can have chosen. */
final class PrivateFolder {
  private static final int STICKY = 01000;
  private static final int OTHERS_MAY_WRITE = 022;
  private static final int OTHERS_MAY_ANYTHING = 077;

  private PrivateFolder() {}

  /**
   * Makes it if need be. It fails if another user owns it or a folder above it, or could swap one.
   */
  static Path make(Path folder) throws IOException {
    Path real =
        Files.createDirectories(
                folder,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
            .toRealPath();
    String user = System.getProperty("user.name");
    for (Path step = real; step != null; step = step.getParent()) {
      String owner = Files.getOwner(step).getName();
      int mode = (Integer) Files.getAttribute(step, "unix:mode");
      boolean isSafe =
          step.equals(real)
              ? owner.equals(user) && (mode & OTHERS_MAY_ANYTHING) == 0
              : (owner.equals(user) || owner.equals("root"))
                  && ((mode & OTHERS_MAY_WRITE) == 0 || (mode & STICKY) != 0);
      if (!isSafe) {
        throw new IOException(step + " is open to other users");
      }
    }
    return real;
  }
}
