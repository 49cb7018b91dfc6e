package io.saltload.job;

import io.saltload.cell.Encoding;
import io.saltload.rowkey.ColumnPart;
import io.saltload.rowkey.KeyPart;
import io.saltload.rowkey.Layout;
import io.saltload.rowkey.Modifiers;
import io.saltload.rowkey.SaltPart;
import io.saltload.rowkey.SlicePart;
import io.saltload.rowkey.TextPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads {@code rowkey}. What depends on column types is checked when the layout is bound. */
final class RowkeySection {
  static final List<String> KEYS = List.of("separator", "parts");
  static final List<String> PART_KEYS =
      words(
          "column text slice salt of length start case buckets hash sign mask width bytes"
              + " prefix suffix if_null reverse pad descending format encoding");

  private static final List<String> ORIGINS = words("column text slice salt");
  private static final byte[] NOTHING = new byte[0];

  private enum PartContext {
    FIRST,
    LATER,
    IN_SALT
  }

  private final Grain grain;

  private RowkeySection(Grain grain) {
    this.grain = grain;
  }

  static Layout read(Setting rowkey, Grain grain, boolean phoenix) {
    Section section = rowkey.section(KEYS);
    byte[] separator = section.get("separator").bytes().orElse(NOTHING);
    if (phoenix && separator.length > 0) {
      section
          .get("separator")
          .report("cannot be used with Phoenix, which joins parts in its own way", "Remove it.");
    }
    List<KeyPart> parts = new ArrayList<>();
    PartContext place = PartContext.FIRST;
    for (Setting item : section.require("parts", "[{column: id}]").items()) {
      new RowkeySection(grain).part(item, place).ifPresent(parts::add);
      place = PartContext.LATER;
    }
    return new Layout(separator, List.copyOf(parts), phoenix);
  }

  private Optional<KeyPart> part(Setting item, PartContext place) {
    if (!item.isMapping()) {
      return item.text().map(name -> new ColumnPart(name, Modifiers.NONE));
    }
    Section part = item.section(PART_KEYS);
    Modifiers modifiers = modifiers(part);
    return part.exactlyOne(ORIGINS).flatMap(kind -> part(part, kind, modifiers, place));
  }

  private Optional<KeyPart> part(
      Section part, String kind, Modifiers modifiers, PartContext place) {
    Setting value = part.get(kind);
    switch (kind) {
      case "column" -> {
        part.allowOnly(
            words("column prefix suffix if_null reverse pad descending format encoding"),
            "a column");
        return value.text().map(name -> new ColumnPart(name, modifiers));
      }
      case "text" -> {
        part.allowOnly(words("text prefix suffix"), "a constant");
        return value.bytes().map(bytes -> new TextPart(bytes, modifiers));
      }
      case "slice" -> {
        part.allowOnly(words("slice prefix suffix reverse descending"), "a slice part");
        return value.as(this::slicePattern).map(pattern -> new SlicePart(pattern, modifiers));
      }
      default -> {
        if (place == PartContext.IN_SALT) {
          value.report("is a salt within a salt", "List only columns, text and the slice in `of`.");
          return Optional.empty();
        }
        List<KeyPart> of = saltInputs(part.get("of"));
        return SaltSection.read(part, place == PartContext.FIRST)
            .map(salt -> new SaltPart(salt, of, modifiers));
      }
    }
  }

  private String slicePattern(String pattern) {
    if (!SlicePattern.fieldsOf(grain)
        .containsAll(SlicePattern.fields(SlicePattern.check(pattern)))) {
      throw new BadValue(
          grain == Grain.WHOLE
              ? "but the job has no slices"
              : "but the job loads " + grain.inWords() + " at a time",
          "Set `source.slice` to match, or change the part.");
    }
    return pattern;
  }

  private List<KeyPart> saltInputs(Setting of) {
    return of.items().stream().flatMap(item -> part(item, PartContext.IN_SALT).stream()).toList();
  }

  private static Modifiers modifiers(Section part) {
    return new Modifiers(
        part.get("prefix").bytes().orElse(NOTHING),
        part.get("suffix").bytes().orElse(NOTHING),
        part.get("if_null").bytes().orElse(null),
        part.get("reverse").flag(),
        part.get("pad").integer(1, 255).orElse(0),
        part.get("descending").flag(),
        part.get("format").as(SlicePattern::checkMinutes).orElse(null),
        part.get("encoding").oneOf('-', Encoding.values()).orElse(null));
  }

  static List<String> words(String words) {
    return List.of(words.split(" "));
  }
}
