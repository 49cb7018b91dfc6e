package io.saltload.rowkey;

import io.saltload.cell.Encoding;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One part of a row key, as the job file gives it. Byte arrays have their escapes resolved. */
public record KeyPart(Origin origin, Modifiers modifiers) implements Serializable {

  /** Where a part's bytes come from. */
  public sealed interface Origin extends Serializable {}

  public record FromColumn(String column) implements Origin {}

  public record Text(byte[] bytes) implements Origin {}

  public record SliceTime(String pattern) implements Origin {}

  public record Md5Salt(List<KeyPart> of, int length) implements Origin {}

  /** With {@code of} empty, the salt is taken from the rest of the key. */
  public record BucketSalt(List<KeyPart> of, int buckets) implements Origin {}

  public record PhoenixSalt(int buckets) implements Origin {}

  /** A {@code pad} of 0 means none, and a null {@code encoding} means the layout's default. */
  public record Modifiers(
      byte[] prefix,
      byte[] suffix,
      byte @Nullable [] ifNull,
      boolean reverse,
      int pad,
      boolean descending,
      @Nullable String format,
      @Nullable Encoding encoding)
      implements Serializable {
    public static final Modifiers NONE =
        new Modifiers(new byte[0], new byte[0], null, false, 0, false, null, null);
  }
}
