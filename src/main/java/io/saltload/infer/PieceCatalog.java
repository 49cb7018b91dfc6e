package io.saltload.infer;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.infer.Piece.Kind;
import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.problem.Failure;
import io.saltload.rowkey.ColumnPart;
import io.saltload.rowkey.KeyEncoder;
import io.saltload.rowkey.KeyFormat;
import io.saltload.rowkey.KeyPart;
import io.saltload.rowkey.Layout;
import io.saltload.rowkey.Modifiers;
import io.saltload.rowkey.SlicePart;
import io.saltload.rowkey.TextPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each form in which a job file can put a column or the slice into a key. */
final class PieceCatalog {
  private static final byte[] NONE = new byte[0];
  private static final int MAX_PAD = 40;
  private static final int PROBES = 16;

  /** Where several give the same bytes, the first is taken. */
  private static final List<Encoding> BINARY =
      List.of(Encoding.HIVE_BINARY, Encoding.HBASE_SPARK, Encoding.PHOENIX, Encoding.BYTES);

  private static final List<String> MONTHS = List.of("yyyyMM", "yyyy-MM", "yyyy", "MM", "M");
  private static final List<String> DAYS =
      List.of(
          "yyyyMMdd",
          "yyyy-MM-dd",
          "yyyy/MM/dd",
          "yyyy.MM.dd",
          "yyMMdd",
          "ddMMyyyy",
          "MMddyyyy",
          "MMdd",
          "dd",
          "d");
  private static final List<String> HOURS =
      List.of(
          "yyyyMMddHH", "yyyy-MM-dd-HH", "yyyy-MM-dd HH", "yyyy-MM-dd'T'HH", "yyMMddHH", "HH", "H");
  private static final List<String> MINUTES =
      List.of("yyyyMMddHHmm", "yyyy-MM-dd HH:mm", "yyyy-MM-dd'T'HH:mm", "yyMMddHHmm", "HHmm", "mm");
  private static final List<String> SECONDS =
      List.of(
          "yyyyMMddHHmmss",
          "yyyyMMddHHmmssSSS",
          "yyyy-MM-dd HH:mm:ss",
          "yyyy-MM-dd'T'HH:mm:ss",
          "yyyy-MM-dd HH:mm:ss.SSS",
          "HHmmss");

  /** The order of a value's bytes. */
  private enum Order {
    AS_IT_IS(""),
    REVERSE(", reverse: true"),
    DESCENDING(", descending: true");

    final String setting;

    Order(String setting) {
      this.setting = setting;
    }

    Modifiers modifiers(int pad, @Nullable String format, @Nullable Encoding encoding) {
      return new Modifiers(
          NONE, NONE, null, this == REVERSE, pad, this == DESCENDING, format, encoding);
    }
  }

  private final SourceTable source;
  private final List<Pair> pairs;
  private final List<Values> rows;
  private final List<Piece> inKeys = new ArrayList<>();
  private final List<Piece> saltInputs = new ArrayList<>();

  PieceCatalog(SourceTable source, List<Pair> pairs) {
    this.source = source;
    this.pairs = pairs;
    this.rows = pairs.stream().map(pair -> pair.source().values()).toList();
    for (String pattern : slicePatterns(source.grain())) {
      for (Order order : Order.values()) {
        add(
            new SlicePart(pattern, order.modifiers(0, null, null)),
            "slice: " + YamlText.scalar(pattern) + order.setting,
            (order == Order.AS_IT_IS ? 3 : 4) + (pattern.length() == 1 ? 1 : 0),
            null,
            order == Order.AS_IT_IS && pattern.matches("yyyy-?MM.*"));
      }
    }
    source.columns().stream().filter(column -> !column.type().isNested()).forEach(this::addForms);
  }

  /** The forms whose bytes occur somewhere in most keys. */
  List<Piece> inKeys() {
    return inKeys;
  }

  /** The plain forms, whether or not keys have them. */
  List<Piece> saltInputs() {
    return saltInputs;
  }

  private static List<String> slicePatterns(Grain grain) {
    int units =
        switch (grain) {
          case WHOLE -> 0;
          case MONTHLY -> 1;
          case DAILY -> 2;
          case HOURLY -> 3;
          default -> 4;
        };
    return Stream.of(MONTHS, DAYS, HOURS, MINUTES).limit(units).flatMap(List::stream).toList();
  }

  private void addForms(Column column) {
    ColumnType type = column.type();
    for (Order order : Order.values()) {
      addColumn(column, order, 0, null, null);
      if (type.isTime()) {
        Stream.of(MONTHS, DAYS, HOURS, MINUTES, SECONDS)
            .limit(type.kind() == ColumnType.Kind.DATE ? 2 : 5)
            .flatMap(List::stream)
            .filter(format -> format.length() > 2)
            .forEach(format -> addColumn(column, order, 0, format, null));
      } else if (type.isString() || type.isInteger() || type.precision() > 0) {
        for (int pad = 2; pad <= MAX_PAD && type.scale() == 0; pad++) {
          addColumn(column, order, pad, null, null);
        }
      }
      if (order != Order.REVERSE && type.kind() != ColumnType.Kind.STRING) {
        BINARY.forEach(encoding -> addColumn(column, order, 0, null, encoding));
      }
    }
  }

  private void addColumn(
      Column column, Order order, int pad, @Nullable String format, @Nullable Encoding encoding) {
    String settings =
        "column: "
            + YamlText.scalar(column.name())
            + (pad == 0 ? "" : ", pad: " + pad)
            + (format == null ? "" : ", format: " + YamlText.scalar(format))
            + (encoding == null ? "" : ", encoding: " + encoding)
            + order.setting;
    double cost =
        (source.isSliceColumn(column) ? 6 : 5)
            + (pad > 0 || format != null ? 1 : 0)
            + (encoding == null ? 0 : 1 + BINARY.indexOf(encoding) / 10.0)
            + (order == Order.AS_IT_IS ? 0 : 1);
    boolean isBinaryInteger = encoding == Encoding.HIVE_BINARY && column.type().isInteger();
    add(
        new ColumnPart(column.name(), order.modifiers(pad, format, encoding)),
        settings,
        cost,
        column,
        order == Order.AS_IT_IS
            && pad == 0
            && format == null
            && (encoding == null || isBinaryInteger));
  }

  private void add(
      KeyPart part, String settings, double cost, @Nullable Column column, boolean plain) {
    KeyFormat format;
    try {
      // The constant lets a value be empty, which a key cannot be.
      List<KeyPart> parts = List.of(new TextPart(new byte[1], Modifiers.NONE), part);
      format = new Layout(NONE, parts, false).bind(source.columns(), source.zone());
    } catch (Failure unfitType) {
      return;
    }
    Map<Slice, KeyEncoder> encoders = new HashMap<>();
    List<@Nullable String> values = new ArrayList<>();
    int given = 0;
    int found = 0;
    for (int i = 0; i < pairs.size(); i++) {
      KeyEncoder encoder =
          encoders.computeIfAbsent(pairs.get(i).source().slice(), s -> format.encoder(s.start()));
      String value = bytes(encoder, rows.get(i));
      values.add(value);
      if (value != null && !value.isEmpty()) {
        given++;
        found += pairs.get(i).key().contains(value) ? 1 : 0;
      }
      if (i >= PROBES && found == 0 && !plain) {
        return;
      }
    }
    Piece piece =
        new Piece(
            column == null ? Kind.SLICE : Kind.COLUMN, settings, cost, values, column, List.of());
    if (found * 2 > given && found * 4 > pairs.size()) {
      inKeys.add(piece);
    }
    if (plain && given * 2 > pairs.size()) {
      saltInputs.add(piece);
    }
  }

  private static @Nullable String bytes(KeyEncoder encoder, Values row) {
    try {
      return ByteStrings.of(encoder.encodeInPlace(row).copyFrom(1));
    } catch (UnfitValue e) {
      return null;
    }
  }
}
