package io.saltload.cell;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Works on UTF-8 text where it lies. */
public final class Utf8 {
  private Utf8() {}

  public static boolean continues(byte b) {
    return (b & 0xC0) == 0x80;
  }

  /** How many code points the sink holds from {@code from} on. */
  public static int codePoints(ByteSink text, int from) {
    byte[] bytes = text.array();
    int count = 0;
    for (int i = from; i < text.length(); i++) {
      if (!continues(bytes[i])) {
        count++;
      }
    }
    return count;
  }

  /**
   * Decodes without replacing anything.
   *
   * @throws UnfitValue if the bytes are not UTF-8
   */
  public static String decode(byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new UnfitValue("is not UTF-8 text");
    }
  }
}
