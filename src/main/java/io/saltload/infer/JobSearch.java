package io.saltload.infer;

import io.saltload.infer.CellSearch.Cells;
import io.saltload.infer.Matches.Partner;
import io.saltload.infer.StoredRow.Address;
import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.job.Target.SlicesAre;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches for the job file of a table, and accepts one only if other rows confirm it. */
public final class JobSearch {
  private static final int MIN_PAIRS = 4;
  private static final int MAX_SEARCH_PAIRS = 200;
  private static final int BEST_PAIRS = 30;
  private static final int MAX_CONTRADICTIONS = 40;

  /** So few keys that the layout gets wrong are noted, since a key column may have changed. */
  private static final double TOLERATED_CONTRADICTIONS = 0.002;

  /**
   * A job file.
   *
   * @param warnings what the user should know even without reading the file
   * @param problems why the file does not give the table's bytes yet; empty if it does
   * @param sameShare how many of the tested rows it reproduces, from 0 to 1
   */
  public record Result(
      String text, List<String> warnings, List<Problem> problems, double sameShare) {
    public boolean explainsMoreThan(Result other) {
      int fewer = other.warnings.size() + other.problems.size() - warnings.size() - problems.size();
      return fewer == 0 ? sameShare > other.sameShare : fewer > 0;
    }
  }

  private final SourceTable source;
  private final String table;
  private final List<StoredRow> sample;
  private final Matches matches;
  private final TableReader reader;

  /** Each sampled row that has a partner, with its best one, in random order. */
  private final List<Pair> pairs = new ArrayList<>();

  /** The share of cells that a right partner has, as far as the best pairs show. */
  private final double fullShare;

  /** {@code matches} is what a {@link RowMatcher} of this sample has found. */
  public JobSearch(
      SourceTable source,
      String table,
      List<StoredRow> sample,
      Matches matches,
      TableReader reader) {
    this.source = source;
    this.table = table;
    this.sample = sample;
    this.matches = matches;
    this.reader = reader;
    for (int row = 0; row < sample.size(); row++) {
      for (Partner best : matches.partnersOf(row).stream().limit(1).toList()) {
        pairs.add(new Pair(sample.get(row), best));
      }
    }
    Collections.shuffle(pairs, new Random(0));
    fullShare =
        best().stream()
            .mapToDouble(pair -> pair.partner().cellShare())
            .sorted()
            .skip(Math.min(pairs.size(), BEST_PAIRS) / 4)
            .findFirst()
            .orElse(0);
  }

  private List<Pair> best() {
    return pairs.stream()
        .sorted(Comparator.comparing(Pair::partner, Partner.BEST_FIRST))
        .limit(BEST_PAIRS)
        .toList();
  }

  /**
   * The job file.
   *
   * @throws Failure UNEXPLAINED_LAYOUT if no key is found that other rows confirm
   */
  public Result search() throws IOException {
    if (pairs.size() < MIN_PAIRS) {
      throw noPartners();
    }
    Failure first = null;
    for (List<Pair> searched : searchSets()) {
      try {
        return search(searched, true);
      } catch (Failure failure) {
        first = first == null ? failure : first;
      }
    }
    throw first == null ? noPartners() : first;
  }

  /** From the widest choice of pairs to the surest. Each leaves some pairs for the test. */
  private Set<List<Pair>> searchSets() {
    List<Pair> full = pairs.stream().filter(this::isFull).toList();
    SliceMentions mentions = new SliceMentions(List.copyOf(matches.testRows().keySet()));
    List<Pair> dated =
        full.stream()
            .filter(pair -> mentions.in(pair.key()).contains(pair.source().slice()))
            .toList();
    return Stream.of(dated.size() * 10 > full.size() ? dated : full, full, dated, best())
        .filter(choice -> choice.size() >= MIN_PAIRS)
        .map(choice -> choice.subList(0, Math.min(MAX_SEARCH_PAIRS, choice.size() * 2 / 3)))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private boolean isFull(Pair pair) {
    return pair.partner().cellShare() >= fullShare * 0.75;
  }

  private Result search(List<Pair> searched, boolean mayRetry) throws IOException {
    KeySearch.Key key = new KeySearch(source, searched).search();
    Set<Address> markers = phoenixMarkers();
    KeyText keyText =
        new KeyTextSearch(source, table, searched, key.pieces()).search(!markers.isEmpty());
    DraftEncoder keys = new DraftEncoder(new JobDraft(source, table, keyText, List.of()));
    List<Pair> confirmed = confirmed(keys);
    if (confirmed.size() < MIN_PAIRS) {
      throw noPartners();
    }
    Cells cells = new CellSearch(source, confirmed).search(keyText.phoenix() ? markers : Set.of());
    if (cells.mappings().isEmpty()) {
      throw noCells(keyText, cells);
    }
    JobDraft draft = new JobDraft(source, table, keyText, cells.mappings());
    DraftEncoder encoder = new DraftEncoder(draft);
    Set<String> used = searched.stream().map(Pair::key).collect(Collectors.toSet());
    Trial trial = new Trial(source, encoder, matches.testRows(), reader, used);
    List<Pair> contradictions = contradictions(encoder, trial, confirmed);
    if (mayRetry && !contradictions.isEmpty()) {
      // They may show what the searched rows did not, such as a negative hash or a NULL.
      return search(
          Stream.concat(searched.stream(), contradictions.stream().limit(searched.size() / 4 + 1))
              .distinct()
              .toList(),
          false);
    }
    if (contradictions.size() > TOLERATED_CONTRADICTIONS * confirmed.size()) {
      throw new Failure(
          ErrorCode.UNEXPLAINED_LAYOUT,
          "A layout gives most keys, but not all. "
              + describe(contradictions.get(0), encoder)
              + " The layout is "
              + oneLine(keyText)
              + ".",
          "Look up how the old job builds that key, and write the job file by hand from this layout.");
    }
    if (trial.unusedSameRows() == 0 && trial.problems().isEmpty()) {
      throw noPartners();
    }
    List<String> warnings = keyWarnings(encoder, contradictions);
    String timestamp = TimestampSearch.find(source, confirmed).orElse(null);
    SlicesAre slicesAre =
        encoder.keyHasSlice() ? SlicesAre.SEPARATE : relation(trial.slice(), confirmed);
    if (timestamp != null && source.grain() == Grain.WHOLE) {
      warnings.add(
          "The cells have the timestamp %s. This job gives them the time of the load, since `events` need slices."
              .formatted(timestamp));
    } else if (timestamp != null) {
      slicesAre = SlicesAre.EVENTS;
    }
    return new Findings(draft, key.notes(), warnings, cells, trial, slicesAre, timestamp).result();
  }

  private List<String> keyWarnings(DraftEncoder encoder, List<Pair> contradictions) {
    List<String> warnings = new ArrayList<>();
    contradictions.stream().limit(1).forEach(pair -> warnings.add(describe(pair, encoder)));
    long strangers = sample.stream().filter(row -> !encoder.couldGive(row.key())).count();
    if (strangers > 0) {
      warnings.add(
          "%d of %d sampled keys do not fit this layout.".formatted(strangers, sample.size()));
    }
    return warnings;
  }

  /** Snapshots delete rows, so it takes evidence that one slice has most of the table. */
  private SlicesAre relation(Slice shown, List<Pair> confirmed) {
    long current =
        confirmed.stream().filter(pair -> pair.source().slice().compareTo(shown) >= 0).count();
    return current >= 0.7 * sample.size() ? SlicesAre.SNAPSHOTS : SlicesAre.CHANGES;
  }

  /** The cell that Phoenix gives every row, if most sampled rows have it. */
  private Set<Address> phoenixMarkers() {
    Set<Address> markers =
        sample.get(0).cells().keySet().stream()
            .filter(address -> address.qualifier().equals("_0"))
            .collect(Collectors.toSet());
    markers.removeIf(
        marker ->
            sample.stream().filter(row -> "x".equals(row.cells().get(marker))).count() * 2
                < sample.size());
    return markers;
  }

  /** The sampled rows with a partner whose key the draft gives. */
  private List<Pair> confirmed(DraftEncoder encoder) {
    List<Pair> confirmed = new ArrayList<>();
    for (int row = 0; row < sample.size(); row++) {
      StoredRow stored = sample.get(row);
      matches.partnersOf(row).stream()
          .map(partner -> new Pair(stored, partner))
          .filter(encoder::givesKeyOf)
          .findFirst()
          .ifPresent(confirmed::add);
    }
    return confirmed;
  }

  /**
   * Source rows that are in the table, but under another key than the draft gives. A left-over row
   * is none of these: it has no partner, or its partner is in the table under the draft's key.
   */
  private List<Pair> contradictions(DraftEncoder encoder, Trial trial, List<Pair> confirmed)
      throws IOException {
    Set<String> explained = confirmed.stream().map(Pair::key).collect(Collectors.toSet());
    double unique = Math.log(sample.size()) / Math.log(2);
    List<Pair> suspects =
        pairs.stream()
            .filter(
                pair -> !explained.contains(pair.key()) && trial.isLoaded(pair.source().slice()))
            .filter(pair -> encoder.hasValuesOf(pair))
            .filter(pair -> !encoder.isOfOtherSlice(pair.key(), pair.source().slice()))
            .filter(pair -> pair.partner().cellBits() >= unique || !encoder.couldGive(pair.key()))
            .toList();
    Map<String, StoredRow> found =
        reader.get(
            suspects.stream()
                .map(pair -> encoder.key(pair.source()))
                .filter(Objects::nonNull)
                .toList());
    return suspects.stream()
        .filter(pair -> !isIn(found, encoder.key(pair.source())))
        .limit(MAX_CONTRADICTIONS)
        .toList();
  }

  private static boolean isIn(Map<String, StoredRow> rows, @Nullable String key) {
    return key != null && rows.containsKey(key);
  }

  private static String describe(Pair contradiction, DraftEncoder encoder) {
    String given = encoder.key(contradiction.source());
    return "The source row that is stored as %s would %s."
        .formatted(
            ByteStrings.shown(contradiction.key()),
            given == null ? "be rejected" : "get the key " + ByteStrings.shown(given));
  }

  private static String oneLine(KeyText key) {
    return Printable.text(String.join(" ", key.lines()).replace("   - ", " "));
  }

  private Failure noPartners() {
    return new Failure(
        ErrorCode.UNEXPLAINED_LAYOUT,
        "Too few of the %s from %s match rows of the source."
            .formatted(Printable.count(sample.size(), "sampled row"), table),
        "Check both names, and give a slice that the table has with --slice. If the old job joins or"
            + " computes columns, create a view with its query and give the view to `init`.");
  }

  private static Failure noCells(KeyText key, Cells cells) {
    return new Failure(
        ErrorCode.UNEXPLAINED_LAYOUT,
        Printable.text(
            "The key is %s, but no source column gives any cell. %s"
                .formatted(
                    oneLine(key),
                    cells.problems().isEmpty()
                        ? "The cells are " + Findings.listed(cells.foreign()) + "."
                        : cells.problems().get(0))),
        "Compute the cells as columns of a view, and give the view to `init`.");
  }
}
