package io.saltload.infer;

import io.saltload.cell.Column;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.infer.StoredRow.Address;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the column and encoding of each qualifier, from pairs whose keys are known to match. */
final class CellSearch {
  /** Rows may be out of date, so a column need not match in all of them. */
  private static final double MIN_SHARE = 0.6;

  /** It takes this many rows to tell a rule from rows that are out of date. */
  private static final int REPEATED = 3;

  static final List<String> USUAL_NULLS =
      List.of("", "null", "NULL", "\\N", "0", "-1", "N/A", "NA", "None", "-");
  private static final Comparator<Address> BY_NAME =
      Comparator.comparing(Address::family).thenComparing(Address::qualifier);

  /**
   * A column that is stored in a cell, or a map that fills a family.
   *
   * @param encodings all that give the stored bytes
   * @param ifNull what is stored for NULL; null if nothing is
   */
  record Mapping(
      Address address, CellForm form, List<Encoding> encodings, @Nullable String ifNull) {}

  /**
   * What the search found.
   *
   * @param foreign cells that have nothing to do with the source
   * @param problems sentences on cells that come from the source in a way that no job file can say
   * @param notes sentences on other columns that fit as well
   */
  record Cells(
      List<Mapping> mappings, List<Address> foreign, List<String> problems, List<String> notes) {}

  /** A stored value and the one that a form gives. Either is null if there is none. */
  private record Seen(@Nullable String stored, @Nullable String expected) {
    boolean matches() {
      return stored != null && stored.equals(expected);
    }
  }

  private final List<CellForm> forms;
  private final List<Pair> pairs;
  private final List<Values> rows;
  private final Cells cells =
      new Cells(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

  CellSearch(SourceTable source, List<Pair> pairs) {
    this.forms = CellForm.all(source);
    this.pairs = pairs;
    this.rows = pairs.stream().map(pair -> pair.source().values()).toList();
  }

  Cells search(Set<Address> ignored) {
    Map<Address, Map<Integer, Integer>> votes = new TreeMap<>(BY_NAME);
    for (int pair = 0; pair < pairs.size(); pair++) {
      Map<String, List<Integer>> formsByValue = new HashMap<>();
      for (int form = 0; form < forms.size(); form++) {
        String value = forms.get(form).fillsFamily() ? null : forms.get(form).value(rows.get(pair));
        if (value != null) {
          formsByValue.computeIfAbsent(value, any -> new ArrayList<>()).add(form);
        }
      }
      pairs
          .get(pair)
          .stored()
          .cells()
          .forEach(
              (address, value) -> {
                Map<Integer, Integer> counts =
                    votes.computeIfAbsent(address, any -> new TreeMap<>());
                formsByValue
                    .getOrDefault(value, List.of())
                    .forEach(form -> counts.merge(form, 1, Integer::sum));
              });
    }
    votes.keySet().removeAll(ignored);
    for (String family : votes.keySet().stream().map(Address::family).distinct().toList()) {
      if (explainFamily(family)) {
        votes.keySet().removeIf(address -> address.family().equals(family));
      }
    }
    votes.forEach(this::explainCell);
    return cells;
  }

  /** Whether a map fills the family. */
  private boolean explainFamily(String family) {
    Map<CellForm, List<Seen>> tried = new HashMap<>();
    List<CellForm> maps = forms.stream().filter(CellForm::fillsFamily).toList();
    maps.forEach(form -> tried.put(form, entries(family, form)));
    List<CellForm> best = mostMatching(maps, form -> matches(tried.getOrDefault(form, List.of())));
    if (best.isEmpty()) {
      return false;
    }
    List<Seen> seen = tried.getOrDefault(best.get(0), List.of());
    if (matches(seen) < MIN_SHARE * seen.stream().filter(one -> one.expected() != null).count()) {
      return false;
    }
    add(new Address(family, ""), best, seen);
    return true;
  }

  private List<Seen> entries(String family, CellForm form) {
    List<Seen> seen = new ArrayList<>();
    for (int pair = 0; pair < pairs.size(); pair++) {
      Map<Address, String> stored = pairs.get(pair).stored().cells();
      form.entries(rows.get(pair))
          .forEach(
              (name, value) -> seen.add(new Seen(stored.get(new Address(family, name)), value)));
    }
    return seen;
  }

  private void explainCell(Address address, Map<Integer, Integer> votes) {
    Map<CellForm, Integer> counts = new HashMap<>();
    votes.forEach((form, count) -> counts.put(forms.get(form), count));
    List<CellForm> named =
        forms.stream()
            .filter(form -> !form.fillsFamily() && nameDistance(address, form) == 0)
            .toList();
    List<CellForm> best =
        new ArrayList<>(
            mostMatching(
                votes.keySet().stream().map(forms::get).toList(),
                form -> counts.getOrDefault(form, 0)));
    best.sort(Comparator.comparingInt(form -> nameDistance(address, form)));
    // A column that is mostly NULL has few matches, which another column may outnumber by chance.
    List<CellForm> bestNamed = mostMatching(named, form -> counts.getOrDefault(form, 0));
    for (List<CellForm> tied : List.of(bestNamed, best)) {
      if (!tied.isEmpty() && isConvincing(address, tied.get(0))) {
        add(address, tied, seen(address, tied.get(0)));
        return;
      }
    }
    if (named.isEmpty()) {
      cells.foreign().add(address);
      return;
    }
    List<Seen> seen = seen(address, named.get(0));
    if (seen.stream().allMatch(one -> one.expected() == null)) {
      add(address, named, seen);
    } else {
      reportMismatch(
          address,
          named.get(0),
          seen.stream().filter(one -> !one.matches() && one.expected() != null).toList());
    }
  }

  private static List<CellForm> mostMatching(
      List<CellForm> forms, Function<CellForm, Integer> matches) {
    int most = forms.stream().map(matches).max(Integer::compare).orElse(0);
    return forms.stream().filter(form -> most > 0 && matches.apply(form) == most).toList();
  }

  private static int matches(List<Seen> seen) {
    return (int) seen.stream().filter(Seen::matches).count();
  }

  private List<Seen> seen(Address address, CellForm form) {
    return IntStream.range(0, pairs.size())
        .mapToObj(
            pair ->
                new Seen(pairs.get(pair).stored().cells().get(address), form.value(rows.get(pair))))
        .toList();
  }

  /** Unless its name vouches for it, a column must match more often than chance would have it. */
  private boolean isConvincing(Address address, CellForm form) {
    List<Seen> seen = seen(address, form).stream().filter(one -> one.expected() != null).toList();
    double share = (double) matches(seen) / seen.size();
    Map<String, Long> expected =
        seen.stream()
            .collect(
                Collectors.groupingBy(
                    one -> String.valueOf(one.expected()), Collectors.counting()));
    double chance =
        seen.stream()
                .filter(one -> one.stored() != null)
                .mapToDouble(one -> expected.getOrDefault(one.stored(), 0L))
                .sum()
            / seen.size()
            / seen.size();
    boolean longConstant =
        expected.size() == 1 && expected.keySet().iterator().next().length() >= 4;
    return share >= MIN_SHARE
        && (nameDistance(address, form) < 2
            || longConstant
            || (share > chance && share - chance >= (1 - chance) / 2));
  }

  /** 0 for the same name, 1 if the qualifier may be short for the column's name, and else 2. */
  private static int nameDistance(Address address, CellForm form) {
    String qualifier = simplified(ByteStrings.text(address.qualifier()));
    String column = simplified(form.column().name());
    if (qualifier.equals(column)) {
      return 0;
    }
    int at = 0;
    for (int i = 0; i < qualifier.length() && at >= 0; i++) {
      int next = column.indexOf(qualifier.charAt(i), at);
      at = next < 0 || (i == 0 && next > 0) ? -1 : next + 1;
    }
    return at > 0 ? 1 : 2;
  }

  private static String simplified(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "");
  }

  private void add(Address address, List<CellForm> tied, List<Seen> seen) {
    CellForm form = tied.get(0);
    List<Seen> byRule = differingByRule(form, seen);
    String qualifier = ByteStrings.text(address.qualifier());
    if (!byRule.isEmpty()) {
      reportMismatch(address, form, byRule);
      return;
    }
    if (!form.fillsFamily() && !qualifier.matches("(?U)(?!\\s)[^\\p{C}\\uFFFD]*(?<!\\s)")) {
      cells
          .problems()
          .add(
              "The cell "
                  + address
                  + " has the column "
                  + form.column().name()
                  + ", but a job file cannot name that qualifier.");
      return;
    }
    List<Seen> nulls = seen.stream().filter(one -> one.expected() == null).toList();
    cells
        .mappings()
        .add(
            new Mapping(
                address,
                form,
                tied.stream()
                    .filter(other -> other.at() == form.at())
                    .map(CellForm::encoding)
                    .toList(),
                ifNull(nulls).orElse(null)));
    List<String> others =
        tied.stream()
            .filter(other -> other.at() != form.at())
            .map(CellForm::column)
            .map(Column::name)
            .distinct()
            .toList();
    if (!others.isEmpty()) {
      cells
          .notes()
          .add(
              "The cell "
                  + address
                  + " could also be the column "
                  + String.join(" or ", others)
                  + ".");
    }
  }

  private static Optional<String> ifNull(List<Seen> nulls) {
    return nulls.stream()
        .map(Seen::stored)
        .filter(Objects::nonNull)
        .collect(Collectors.groupingBy(text -> text, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(text -> text.getValue() >= MIN_SHARE * nulls.size())
        .filter(text -> text.getValue() > 1 || USUAL_NULLS.contains(text.getKey()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /**
   * The differences that are not just rows out of date: the same value in other bytes, as 1.5 and
   * 1.50 are, values that are cut short, or a frequent value that never matches.
   */
  private static List<Seen> differingByRule(CellForm form, List<Seen> seen) {
    List<Seen> different =
        seen.stream().filter(one -> one.expected() != null && !one.matches()).toList();
    List<Seen> sameValue = different.stream().filter(one -> isSameValue(form, one)).toList();
    if (!sameValue.isEmpty()) {
      return sameValue;
    }
    Set<@Nullable String> matched = new HashSet<>();
    seen.stream().filter(Seen::matches).forEach(one -> matched.add(one.expected()));
    int longest =
        matched.stream().mapToInt(value -> String.valueOf(value).length()).max().orElse(0);
    if (different.size() >= REPEATED && different.stream().allMatch(one -> isCutTo(longest, one))) {
      return different;
    }
    return different.stream()
        .filter(one -> !matched.contains(one.expected()))
        .collect(Collectors.groupingBy(one -> one))
        .values()
        .stream()
        .filter(same -> same.size() >= Math.max(REPEATED + 1, different.size() / 4))
        .findFirst()
        .orElse(List.of());
  }

  private static boolean isCutTo(int length, Seen one) {
    return one.stored() != null
        && one.stored().length() >= length
        && String.valueOf(one.expected()).startsWith(one.stored());
  }

  private static boolean isSameValue(CellForm form, Seen one) {
    if (one.stored() == null || one.expected() == null) {
      return false;
    }
    if (form.column().type().isString()) {
      return ByteStrings.text(one.stored())
          .strip()
          .equalsIgnoreCase(ByteStrings.text(one.expected()).strip());
    }
    try {
      return form.codec()
          .reader()
          .read(ByteStrings.bytes(one.stored()))
          .equals(form.codec().reader().read(ByteStrings.bytes(one.expected())));
    } catch (UnfitValue e) {
      return false;
    }
  }

  private void reportMismatch(Address address, CellForm form, List<Seen> different) {
    Seen example =
        different.stream().filter(one -> one.stored() != null).findFirst().orElse(different.get(0));
    cells
        .problems()
        .add(
            "The cell %s is not always what an encoding gives for the column %s: it is %s where %s gives %s."
                .formatted(
                    address,
                    form.column().name(),
                    example.stored() == null ? "absent" : ByteStrings.shown(example.stored()),
                    form.encoding(),
                    ByteStrings.shown(String.valueOf(example.expected()))));
  }
}
