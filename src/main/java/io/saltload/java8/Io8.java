package io.saltload.java8;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The later methods of files and byte streams. */
public final class Io8 {
  private static final int BUFFER = 8192;

  private Io8() {}

  @StandIn(InputStream.class)
  public static byte[] readAllBytes(InputStream in) throws IOException {
    return readNBytes(in, Integer.MAX_VALUE);
  }

  @StandIn(InputStream.class)
  public static byte[] readNBytes(InputStream in, int most) throws IOException {
    if (most < 0) {
      throw new IllegalArgumentException("len < 0");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    copy(in, bytes, most);
    return bytes.toByteArray();
  }

  @StandIn(InputStream.class)
  public static long transferTo(InputStream in, OutputStream out) throws IOException {
    return copy(in, out, Long.MAX_VALUE);
  }

  private static long copy(InputStream in, OutputStream out, long most) throws IOException {
    byte[] buffer = new byte[BUFFER];
    long copied = 0;
    while (copied < most) {
      int count = in.read(buffer, 0, (int) Math.min(BUFFER, most - copied));
      if (count < 0) {
        break;
      }
      out.write(buffer, 0, count);
      copied += count;
    }
    return copied;
  }

  @StandIn(Reader.class)
  public static long transferTo(Reader in, Writer out) throws IOException {
    char[] buffer = new char[BUFFER];
    long copied = 0;
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
      copied += count;
    }
    return copied;
  }

  @StandIn(ByteArrayOutputStream.class)
  public static String toString(ByteArrayOutputStream bytes, Charset charset) {
    return new String(bytes.toByteArray(), charset);
  }

  @StandIn(Path.class)
  public static Path of(String first, String... more) {
    return Paths.get(first, more);
  }

  @StandIn(Path.class)
  public static Path of(URI uri) {
    return Paths.get(uri);
  }

  @StandIn(Files.class)
  public static String readString(Path file) throws IOException {
    return readString(file, UTF_8);
  }

  @StandIn(Files.class)
  public static String readString(Path file, Charset charset) throws IOException {
    return charset.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString();
  }

  @StandIn(Files.class)
  public static Path writeString(Path file, CharSequence text, OpenOption... options)
      throws IOException {
    return writeString(file, text, UTF_8, options);
  }

  @StandIn(Files.class)
  public static Path writeString(
      Path file, CharSequence text, Charset charset, OpenOption... options) throws IOException {
    ByteBuffer encoded = charset.newEncoder().encode(CharBuffer.wrap(text));
    byte[] bytes = new byte[encoded.remaining()];
    encoded.get(bytes);
    return Files.write(file, bytes, options);
  }
}
