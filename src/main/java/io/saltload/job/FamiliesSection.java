package io.saltload.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.Encoding;
import io.saltload.job.Target.Family;
import io.saltload.job.Target.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the {@code families} of the target or of an index. */
final class FamiliesSection {
  static final List<String> COLUMN_KEYS = List.of("column", "name", "encoding", "if_null");
  static final List<String> ENTRIES_KEYS = List.of("entries", "encoding", "if_null");
  static final List<String> IF_NULL_KEYS = List.of("value", "bytes");

  private final boolean isPhoenix;
  private final boolean isIndex;
  private boolean sawAllColumns;

  FamiliesSection(boolean isPhoenix, boolean isIndex) {
    this.isPhoenix = isPhoenix;
    this.isIndex = isIndex;
  }

  List<Family> read(Setting families) {
    return families
        .requireSome(families.entries(), "Name a family and its columns, as in `d: [a]`.")
        .entrySet()
        .stream()
        .map(entry -> family(entry.getKey(), entry.getValue()))
        .toList();
  }

  private Family family(String name, Setting content) {
    if (!name.matches("(?!\\.|recovered\\.edits$)[^\\p{Cc}:/\\\\]+")
        || name.getBytes(UTF_8).length > Byte.MAX_VALUE) {
      content.report(
          "is not a name that HBase takes for a family",
          "Use at most 127 bytes, with no leading dot, colon, slash or control character.");
    }
    if (content.isMapping()) {
      return new Family(name, List.of(), entries(content));
    }
    List<Mapping> columns = new ArrayList<>();
    for (Setting item : content.items()) {
      column(item).ifPresent(columns::add);
    }
    return new Family(name, List.copyOf(columns), null);
  }

  private @Nullable Mapping entries(Setting content) {
    if (isPhoenix) {
      content.report(
          "is filled from a map, but Phoenix has fixed columns", "List the family's columns.");
    } else if (isIndex) {
      content.report(
          "is filled from a map, but an index has fixed columns", "List the map as a column.");
    }
    Section entries = content.section(ENTRIES_KEYS);
    Encoding own = ownEncoding(entries);
    IfNull ifNull = ifNull(entries);
    return entries
        .require("entries", "a_map_column")
        .text()
        .map(column -> new Mapping(column, null, own, ifNull))
        .orElse(null);
  }

  private Optional<Mapping> column(Setting item) {
    Optional<Mapping> mapping =
        item.isMapping()
            ? detailedColumn(item.section(COLUMN_KEYS))
            : item.text().map(column -> new Mapping(column, null, null, null));
    if (mapping.isPresent() && mapping.get().isAllColumns()) {
      if (sawAllColumns) {
        item.report("is a second \"*\"", "Keep one: it takes every column that is not named.");
      } else if (mapping.get().name() != null) {
        item.report("gives one name to \"*\"", "List the column to rename by itself.");
      }
      sawAllColumns = true;
    }
    return mapping;
  }

  private Optional<Mapping> detailedColumn(Section column) {
    String name = column.get("name").textOrEmpty().orElse(null);
    if (isPhoenix && "".equals(name)) {
      column.get("name").report("is empty, and Phoenix cannot name such a column", "Give a name.");
    }
    Encoding own = ownEncoding(column);
    IfNull ifNull = ifNull(column);
    return column
        .require("column", "amount")
        .text()
        .map(source -> new Mapping(source, name, own, ifNull));
  }

  static @Nullable IfNull ifNull(Section section) {
    Setting setting = section.get("if_null");
    if (!setting.isMapping()) {
      return setting.bytes().map(text -> new IfNull(IfNull.Form.TEXT, text)).orElse(null);
    }
    Section forms = setting.section(IF_NULL_KEYS);
    return forms
        .exactlyOne(IF_NULL_KEYS)
        .flatMap(
            key -> {
              IfNull.Form form = key.equals("value") ? IfNull.Form.VALUE : IfNull.Form.BYTES;
              return forms.get(key).bytes().map(text -> new IfNull(form, text));
            })
        .orElse(null);
  }

  private static @Nullable Encoding ownEncoding(Section section) {
    return section.get("encoding").oneOf('-', Encoding.values()).orElse(null);
  }
}
