package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Sets;
import org.jspecify.annotations.Nullable;

/** Which cell of a job's row has what. docs/contributing/formats.md describes it for readers. */
final class LedgerFormat {
  static final int VERSION = 3;
  static final String JOB = "job";
  static final String SLICES = "slice";
  static final String RUNS = "run";
  static final String LEASES = "lease";
  static final List<String> FAMILIES = List.of(JOB, SLICES, RUNS, LEASES);
  static final Address RECORD = new Address(JOB, "record");
  static final Address LAST_TIMESTAMP = new Address(JOB, "last_timestamp");

  /** How the qualifiers of the {@link JobList}s begin. */
  static final String LISTS = "list:";

  /** The cells that every command reads. */
  static final List<Address> HEAD =
      Stream.concat(
              Stream.of(RECORD, probesOf(Slice.WHOLE.toString()), undoOf(Slice.WHOLE.toString())),
              cellsOf(JobState.NEW).keySet().stream().map(q -> new Address(JOB, q)))
          .toList();

  /** The value of a cell that is removed. It is emptied in the same Put as all else. */
  static final byte[] EMPTY = new byte[0];

  private LedgerFormat() {}

  static Address entryOf(String slice) {
    return new Address(SLICES, slice);
  }

  static Address probesOf(String scope) {
    return partOf(scope, "probes");
  }

  static Address undoOf(String scope) {
    return partOf(scope, "undo");
  }

  private static Address partOf(String scope, String part) {
    return scope.equals(Slice.WHOLE.toString())
        ? new Address(JOB, part)
        : new Address(SLICES, scope + "/" + part);
  }

  /** How the qualifiers begin of the folders that are cleared away if the run dies. */
  static String foldersOf(String run) {
    return "folder:" + run + ":";
  }

  /**
   * The Put that turns one history into another. Only what differs is written, each fact to a cell
   * of its own, so that runs which hold other slices lose nothing. With {@code all}, the rest too.
   */
  static Map<Address, byte[]> between(History before, History after, boolean all) {
    Map<Address, byte[]> cells = new LinkedHashMap<>();
    for (Entry was : before.entries().values()) {
      Entry now = after.get(was.slice());
      if (now == null || !now.slice().equals(was.slice())) {
        cells.put(entryOf(was.slice().toString()), EMPTY);
        cells.put(stateOf(was.slice()), EMPTY);
        putTrail(was.slice(), before, after, cells);
      }
    }
    for (Entry entry : after.entries().values()) {
      Slice slice = entry.slice();
      // An entry of format 2 has its trail in its own cell, so neither is written alone.
      if (all
          || !entry.equals(before.get(slice))
          || !after.trail(slice).equals(before.trail(slice))) {
        cells.put(entryOf(slice.toString()), Json.write(EntryJson.write(entry)));
        cells.put(stateOf(slice), entry.stateForReaders().getBytes(UTF_8));
        putTrail(slice, before, after, cells);
      }
    }
    if (all || !after.trail(Slice.WHOLE).equals(before.trail(Slice.WHOLE))) {
      putTrail(Slice.WHOLE, before, after, cells);
    }
    Sets.difference(before.jobLists(), after.jobLists())
        .forEach(list -> cells.put(addressOf(list), EMPTY));
    for (JobList list : Sets.difference(after.jobLists(), all ? Set.of() : before.jobLists())) {
      ObjectNode json =
          EntryJson.write(list.files()).put("version", VERSION).put("kind", list.kind().name());
      cells.put(addressOf(list), Json.write(json));
    }
    if (all || !Objects.equals(before.definition(), after.definition())) {
      cells.put(RECORD, Json.write(JobJson.write(after.definition())));
    }
    Map<String, String> was = cellsOf(before.state());
    cellsOf(after.state())
        .forEach(
            (name, value) -> {
              if (all || !value.equals(was.get(name))) {
                cells.put(new Address(JOB, name), value.getBytes(UTF_8));
              }
            });
    return cells;
  }

  private static void putTrail(
      Slice scope, History before, History after, Map<Address, byte[]> cells) {
    if (before.trails().containsKey(scope) || after.trails().containsKey(scope)) {
      JsonNode probes = EntryJson.probesOf(after.trail(scope));
      JsonNode undo = EntryJson.undoOf(after.trail(scope));
      cells.put(probesOf(scope.toString()), probes == null ? EMPTY : Json.write(probes));
      cells.put(undoOf(scope.toString()), undo == null ? EMPTY : Json.write(undo));
    }
  }

  private static Address addressOf(JobList list) {
    return new Address(JOB, LISTS + list.files().timestamp() + ":" + list.kind());
  }

  static JobList jobList(JsonNode json) {
    return new JobList(JobList.Kind.valueOf(json.path("kind").asText()), EntryJson.files(json));
  }

  private static Address stateOf(Slice slice) {
    return new Address(JOB, "state:" + slice);
  }

  /** No text is empty, which would remove the cell, unless that means the same. */
  private static Map<String, String> cellsOf(JobState state) {
    JobState.Reload reload = state.reload();
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("newest", Objects.toString(state.newest(), ""));
    cells.put("current", Objects.toString(state.current(), ""));
    cells.put("retired_before", Objects.toString(state.retiredBefore(), ""));
    cells.put("unknown_rows", StringUtils.defaultIfEmpty(state.unknownRows().toString(), "none"));
    cells.put("erasure", state.erasure().toJson());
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
        UnknownRows.parse(text.apply("unknown_rows")),
        Boolean.parseBoolean(text.apply("filled")),
        reload.length < 3
            ? null
            : new JobState.Reload(reload[0], reload[1], Long.parseLong(reload[2])),
        erasure(stored));
  }

  static Erasure erasure(Map<String, String> stored) throws IOException {
    return Erasure.fromJson(Json.read(stored.getOrDefault("erasure", "")));
  }

  private static @Nullable Slice slice(String id, Grain grain) {
    return id.isEmpty() ? null : Slice.ofId(id, grain);
  }
}
