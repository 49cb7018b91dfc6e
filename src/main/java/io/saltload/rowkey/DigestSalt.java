package io.saltload.rowkey;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.saltload.cell.ByteSink;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;

/** Some hex digits of a message digest. */
public final class DigestSalt extends Salt {
  private static final long serialVersionUID = 1L;

  /** Splits look at no more hex digits than this, which is enough for any number of regions. */
  private static final int SPLIT_DIGITS = 8;

  /** The digests, under the names that fingerprints have for them. */
  public enum Algorithm {
    MD5("MD5", 32),
    SHA1("SHA-1", 40),
    SHA256("SHA-256", 64);

    private final String standardName;
    private final int hexDigits;

    Algorithm(String standardName, int hexDigits) {
      this.standardName = standardName;
      this.hexDigits = hexDigits;
    }

    public int hexDigits() {
      return hexDigits;
    }

    public MessageDigest newDigest() {
      return DigestUtils.getDigest(standardName);
    }
  }

  private final Algorithm algorithm;
  private final int start;
  private final int length;
  private final boolean upperCase;

  /** {@code start} counts from 1, as SQL's substr does. */
  public DigestSalt(Algorithm algorithm, int start, int length, boolean upperCase) {
    this.algorithm = algorithm;
    this.start = start;
    this.length = length;
    this.upperCase = upperCase;
  }

  @Override
  public long count() {
    return length < 16 ? 1L << (4 * length) : Long.MAX_VALUE;
  }

  @Override
  byte[] value(long number) {
    String digits =
        Hex.encodeHexString(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), !upperCase);
    return digits.substring(digits.length() - length).getBytes(US_ASCII);
  }

  @Override
  Optional<String> read(byte[] bytes) {
    char ten = upperCase ? 'A' : 'a';
    for (byte digit : bytes) {
      if (!PartCodec.isDigit(digit) && (digit < ten || digit > ten + 5)) {
        return Optional.empty();
      }
    }
    return Optional.of(new String(bytes, US_ASCII));
  }

  @Override
  Extent extent() {
    return Extent.bytes(length);
  }

  @Override
  List<byte[]> splits(int regions, byte[] closer) {
    Salt coarse = new DigestSalt(algorithm, start, Math.min(length, SPLIT_DIGITS), upperCase);
    long shares = Math.min(regions, coarse.count());
    List<byte[]> splits = new ArrayList<>();
    for (long share = 1; share < shares; share++) {
      ByteSink split = new ByteSink();
      split.put(coarse.value(share * coarse.count() / shares));
      split.trimEnd(1, '0');
      splits.add(split.copyFrom(0));
    }
    return splits;
  }

  @Override
  Hasher hasher(List<KeyField> of) {
    return new DigestDigits(algorithm.newDigest(), start - 1, length, upperCase);
  }

  @Override
  String name(List<KeyField> of) {
    return algorithm
        + " "
        + length
        + (start > 1 ? " from " + start : "")
        + (upperCase ? " upper" : "");
  }
}
