package io.saltload.java8;

import java.io.BufferedReader;
import java.io.StringReader;
import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** The later methods for text. No white space lies outside the Basic Multilingual Plane. */
public final class Text8 {
  private Text8() {}

  @StandIn(String.class)
  @SuppressWarnings("AnnotateFormatMethod")
  public static String formatted(String format, Object... arguments) {
    return String.format(format, arguments);
  }

  @StandIn(String.class)
  public static boolean isBlank(String text) {
    return stripTrailing(text).isEmpty();
  }

  @StandIn(String.class)
  public static String strip(String text) {
    int start = 0;
    while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
      start++;
    }
    return stripTrailing(text.substring(start));
  }

  @StandIn(String.class)
  public static String stripTrailing(String text) {
    int end = text.length();
    while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(0, end);
  }

  @StandIn(String.class)
  public static Stream<String> lines(String text) {
    return new BufferedReader(new StringReader(text)).lines();
  }

  @StandIn(String.class)
  public static String repeat(String text, int count) {
    return String.join("", Collections.nCopies(count, text));
  }

  @StandIn(Matcher.class)
  public static Stream<MatchResult> results(Matcher matcher) {
    Stream.Builder<MatchResult> results = Stream.builder();
    while (matcher.find()) {
      results.add(matcher.toMatchResult());
    }
    return results.build();
  }

  @StandIn(Matcher.class)
  @SuppressWarnings("JdkObsolete")
  public static String replaceAll(Matcher matcher, Function<MatchResult, String> replacer) {
    StringBuffer replaced = new StringBuffer();
    for (matcher.reset(); matcher.find(); ) {
      matcher.appendReplacement(replaced, replacer.apply(matcher));
    }
    return matcher.appendTail(replaced).toString();
  }

  @StandIn(Matcher.class)
  @SuppressWarnings("JdkObsolete")
  public static Matcher appendReplacement(Matcher matcher, StringBuilder out, String replacement) {
    StringBuffer part = new StringBuffer();
    matcher.appendReplacement(part, replacement);
    out.append(part);
    return matcher;
  }

  @StandIn(Matcher.class)
  @SuppressWarnings("JdkObsolete")
  public static StringBuilder appendTail(Matcher matcher, StringBuilder out) {
    return out.append(matcher.appendTail(new StringBuffer()));
  }

  @StandIn(URLEncoder.class)
  @SuppressWarnings("JdkObsolete")
  public static String encode(String text, Charset charset) throws UnsupportedEncodingException {
    return URLEncoder.encode(text, charset.name());
  }
}
