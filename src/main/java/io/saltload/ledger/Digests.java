package io.saltload.ledger;

import io.saltload.source.SourceSlice;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a load was made from.
 *
 * @param format of the source's digest: that of the ledger in which the load was first recorded
 * @param mapping the digest of the job's source settings, key and columns
 * @param source the slice's version, or null if its source has none
 */
public record Digests(int format, String mapping, @Nullable String source) {
  public static final Digests NONE = of("", null);

  private static final String NO_FILES = DigestUtils.sha256Hex("").substring(0, 32);

  public static Digests of(String mapping, @Nullable String source) {
    return new Digests(3, mapping, source);
  }

  /** Format 1 saw no files in an Iceberg table, and so recorded the same digest for any rows. */
  public boolean canTell(SourceSlice now) {
    return now.version() != null && !(format == 1 && NO_FILES.equals(source) && now.bytes() > 0);
  }

  /** False if the source has changed since, or cannot tell. */
  public boolean matches(SourceSlice now) {
    return canTell(now) && Objects.equals(versionOf(now), source);
  }

  private @Nullable String versionOf(SourceSlice now) {
    return switch (format) {
      case 1 -> now.format1Version();
      case 2 -> now.format2Version();
      default -> now.version();
    };
  }
}
