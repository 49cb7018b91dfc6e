package io.saltload.cli;

import io.saltload.problem.Printable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads bytes a second, such as 50MB. A small b is refused, since it could mean bits. */
final class BandwidthConverter implements ITypeConverter<Double> {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?([KMGkmg])(i?)B?(?:/s)?");

  @Override
  public Double convert(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
      throw new TypeConversionException(
          "give bytes a second, such as 500KB, 50MB or 1GiB, and not '%s'"
              .formatted(Printable.text(text)));
    }
    return Double.parseDouble(size.group(1))
        * Math.pow(
            size.group(3).isEmpty() ? 1000 : 1024,
            "KMG".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1);
  }
}
