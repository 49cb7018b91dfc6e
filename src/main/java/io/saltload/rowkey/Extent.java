package io.saltload.rowkey;

/** How a reader of a key finds the end of a value. */
record Extent(Kind kind, int size) {
  /** Only what follows the value shows where it ends. */
  static final Extent OPEN = new Extent(Kind.OPEN, 0);

  /** Like {@link #OPEN}, for a value that holds nothing but a sign, digits and a point. */
  static final Extent NUMBER = new Extent(Kind.NUMBER, 0);

  enum Kind {
    BYTES,
    CODE_POINTS,
    /** The value ends with the first byte that equals {@code size}. */
    TERMINATED,
    NUMBER,
    OPEN
  }

  static Extent bytes(int count) {
    return new Extent(Kind.BYTES, count);
  }

  static Extent codePoints(int count) {
    return new Extent(Kind.CODE_POINTS, count);
  }

  static Extent terminatedBy(int oneByte) {
    return new Extent(Kind.TERMINATED, oneByte);
  }

  boolean isFixed() {
    return kind == Kind.BYTES;
  }

  boolean isOpen() {
    return kind == Kind.OPEN || kind == Kind.NUMBER;
  }
}
