package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.ledger.LedgerStore.Address;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which cell of a job's row has what. docs/formats.md describes it for readers. */
final class LedgerFormat {
  static final int VERSION = 2;
  static final String JOB = "job";
  static final String SLICES = "slice";
  static final String RUNS = "run";
  static final String LEASES = "lease";
  static final List<String> FAMILIES = List.of(JOB, SLICES, RUNS, LEASES);
  static final Address RECORD = new Address(JOB, "record");
  static final Address LAST_TIMESTAMP = new Address(JOB, "last_timestamp");

  /** The cells that every command reads. */
  static final List<Address> HEAD =
      Stream.concat(
              Stream.of(RECORD),
              cellsOf(JobState.NEW).keySet().stream().map(q -> new Address(JOB, q)))
          .toList();

  /** The Put that turns one history into another, and the cells that it leaves empty. */
  record Difference(Map<Address, byte[]> cells, List<Address> emptied) {}

  private LedgerFormat() {}

  /**
   * Only what differs is written, each fact to a cell of its own, so that runs which hold other
   * slices lose nothing. A removed entry is first emptied in the same Put as all else.
   */
  @SuppressWarnings("ReferenceEquality") // A transition hands on the entries that it leaves alone.
  static Difference between(History before, History after) {
    List<String> format1Ids = before.format1Ids();
    boolean migrates = format1Ids != null;
    Map<Address, byte[]> cells = new LinkedHashMap<>();
    Set<String> removed = new TreeSet<>(format1Ids == null ? List.of() : format1Ids);
    before.entries().keySet().stream()
        .filter(
            slice ->
                after.get(slice) == null || after.require(slice).slice().grain() != slice.grain())
        .forEach(slice -> removed.add(slice.toString()));
    for (Entry entry : after.entries().values()) {
      if (migrates || before.get(entry.slice()) != entry) {
        String id = entry.slice().toString();
        removed.remove(id);
        cells.put(new Address(SLICES, id), Json.write(EntryJson.write(entry)));
        cells.put(stateOf(id), entry.state().id().getBytes(UTF_8));
      }
    }
    List<Address> emptied =
        removed.stream().flatMap(id -> Stream.of(new Address(SLICES, id), stateOf(id))).toList();
    emptied.forEach(address -> cells.put(address, new byte[0]));
    if (migrates || !Objects.equals(before.definition(), after.definition())) {
      cells.put(RECORD, Json.write(JobJson.write(after.definition())));
    }
    Map<String, String> was = cellsOf(before.state());
    cellsOf(after.state())
        .forEach(
            (name, value) -> {
              if (migrates || !value.equals(was.get(name))) {
                cells.put(new Address(JOB, name), value.getBytes(UTF_8));
              }
            });
    return new Difference(cells, emptied);
  }

  private static Address stateOf(String slice) {
    return new Address(JOB, "state:" + slice);
  }

  private static Map<String, String> cellsOf(JobState state) {
    JobState.Reload reload = state.reload();
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("newest", Objects.toString(state.newest(), ""));
    cells.put("current", Objects.toString(state.current(), ""));
    cells.put("retired_before", Objects.toString(state.retiredBefore(), ""));
    cells.put("unknown_rows", state.unknownRows().name());
    cells.put("adopted_at", Long.toString(state.adoptedAt()));
    cells.put("undos", new String(Json.write(Json.array(state.undos(), EntryJson::write)), UTF_8));
    cells.put("filled", Boolean.toString(state.filled()));
    cells.put(
        "reload", reload == null ? "" : reload.from() + " " + reload.to() + " " + reload.since());
    return cells;
  }

  /** {@code stored} has the text of the job's cells by qualifier. One never written is as new. */
  static JobState state(Map<String, String> stored, Grain grain) throws IOException {
    Map<String, String> cells = cellsOf(JobState.NEW);
    cells.putAll(stored);
    Function<String, String> text = name -> cells.getOrDefault(name, "");
    String[] reload = text.apply("reload").split(" ");
    return new JobState(
        slice(text.apply("newest"), grain),
        slice(text.apply("current"), grain),
        slice(text.apply("retired_before"), grain),
        JobState.UnknownRows.valueOf(text.apply("unknown_rows")),
        Long.parseLong(text.apply("adopted_at")),
        Json.list(Json.read(text.apply("undos")), EntryJson::files),
        Boolean.parseBoolean(text.apply("filled")),
        reload.length < 3
            ? null
            : new JobState.Reload(reload[0], reload[1], Long.parseLong(reload[2])));
  }

  private static @Nullable Slice slice(String id, Grain grain) {
    return id.isEmpty() ? null : Slice.ofId(id, grain);
  }
}
