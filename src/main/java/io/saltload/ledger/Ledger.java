package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.job.Grain;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.ledger.LedgerStore.Address;
import io.saltload.ledger.LedgerStore.StoredValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a job has loaded. A command reads the head and then only the entries that it needs, a
 * page at a time, so that no read grows with the job's history. Writing takes a {@link Lease}.
 */
public final class Ledger {
  private static final int CELLS_PER_READ = 600;
  private static final int CELLS_PER_ENTRY = 3;

  /** Sorts after whatever follows an id or a prefix in a qualifier. */
  private static final String END = "\uffff";

  private final LedgerStore store;
  private final Job job;
  private final UnaryOperator<String> folders;

  public Ledger(LedgerStore store, Job job) {
    this(store, job, UnaryOperator.identity());
  }

  private Ledger(LedgerStore store, Job job, UnaryOperator<String> folders) {
    this.store = store;
    this.job = job;
    this.folders = folders;
  }

  /** The same ledger as it would be if its files were elsewhere. */
  public Ledger withFolders(UnaryOperator<String> moved) {
    return new Ledger(store, job, moved);
  }

  public boolean exists() throws IOException {
    return store.exists();
  }

  /** Null if the job has loaded nothing, or was forgotten. */
  public @Nullable JobRecord definition() throws IOException {
    JsonNode record = json(LedgerFormat.RECORD);
    return isOld(record) ? head().definition() : JobJson.definition(record);
  }

  /** Whether the next write is a migration, which needs the whole job. */
  public boolean isOutdated() throws IOException {
    return isOld(json(LedgerFormat.RECORD));
  }

  boolean hasOldEntries() throws IOException {
    for (StoredValue cell : cells(LedgerFormat.SLICES, "", null)) {
      if (isOld(parse(cell.value()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOld(JsonNode record) {
    return !record.isMissingNode() && OldFormats.isOld(record);
  }

  /** All that belongs to the job as a whole. It may come with some entries. */
  public History head() throws IOException {
    Map<String, String> cells = texts(LedgerFormat.HEAD);
    JsonNode record = parse(cells.get(LedgerFormat.RECORD.qualifier()));
    if (isOld(record)) {
      return OldFormats.head(record, this);
    }
    JobRecord definition = JobJson.definition(record);
    if (definition == null) {
      // An erase may come before the first load.
      return History.EMPTY.with(LedgerFormat.erasure(cells));
    }
    Grain grain = definition.grain();
    History.Draft head =
        History.EMPTY.definedAs(definition).with(LedgerFormat.state(cells, grain)).edit();
    head.put(
        Slice.WHOLE, EntryJson.trail(parse(cells.get("probes")), parse(cells.get("undo")), grain));
    for (StoredValue list : cells(LedgerFormat.JOB, LedgerFormat.LISTS, LedgerFormat.LISTS + END)) {
      head.add(LedgerFormat.jobList(parse(list.value())));
    }
    return head.done();
  }

  public History whole() throws IOException {
    return withAll(head());
  }

  public History withAll(History history) throws IOException {
    return add(history, cells(LedgerFormat.SLICES, "", null));
  }

  /** Adds the entries from one slice to another, or with null to the last. */
  public History withRange(History history, Slice from, @Nullable Slice to) throws IOException {
    return add(
        history, cells(LedgerFormat.SLICES, from.toString(), to == null ? null : to + "/" + END));
  }

  /** Adds the entries of these slices. */
  public History withIds(History history, List<String> slices) throws IOException {
    List<StoredValue> cells = new ArrayList<>();
    for (List<String> some : Lists.partition(slices, CELLS_PER_READ / CELLS_PER_ENTRY)) {
      List<Address> addresses =
          some.stream()
              .flatMap(
                  id ->
                      Stream.of(
                          LedgerFormat.entryOf(id),
                          LedgerFormat.probesOf(id),
                          LedgerFormat.undoOf(id)))
              .filter(address -> address.family().equals(LedgerFormat.SLICES))
              .toList();
      cells.addAll(store.get(addresses, List.of()));
    }
    return add(history, cells);
  }

  /** Adds at least the first {@code count} entries, or all if there are no more. */
  public History withOldest(History history, int count) throws IOException {
    int most = CELLS_PER_ENTRY * (count + 1);
    List<StoredValue> cells = cells(LedgerFormat.SLICES, "", null, most);
    if (cells.size() >= most) {
      // The last entry may lack its trail.
      String last = cells.get(cells.size() - 1).address().qualifier().split("/")[0];
      cells.removeIf(cell -> cell.address().qualifier().startsWith(last));
    }
    return add(history, cells);
  }

  /** An entry that the history already has stays, since it may have been changed in memory. */
  private History add(History history, List<StoredValue> cells) throws IOException {
    JobRecord definition = history.definition();
    if (definition == null) {
      return history;
    }
    Grain grain = definition.grain();
    Map<Address, byte[]> values = new HashMap<>();
    cells.forEach(cell -> values.put(cell.address(), cell.value()));
    History.Draft draft = history.edit();
    for (StoredValue cell : cells) {
      String id = cell.address().qualifier();
      if (id.contains("/") || cell.value().length == 0) {
        continue;
      }
      Slice slice = Slice.ofId(id, grain);
      if (history.get(slice) != null || !(slice.grain() == grain || slice.equals(Slice.WHOLE))) {
        continue;
      }
      JsonNode json = parse(cell.value());
      if (OldFormats.isOld(json)) {
        OldFormats.addEntry(json, definition, draft);
        continue;
      }
      draft.put(EntryJson.entry(json, grain));
      if (!slice.equals(Slice.WHOLE)) {
        JsonNode probes = parse(values.get(LedgerFormat.probesOf(id)));
        draft.put(
            slice, EntryJson.trail(probes, parse(values.get(LedgerFormat.undoOf(id))), grain));
      }
    }
    return draft.done();
  }

  public Runs runs() throws IOException {
    List<StoredValue> cells =
        store.get(
            List.of(LedgerFormat.LAST_TIMESTAMP), List.of(LedgerFormat.RUNS, LedgerFormat.LEASES));
    Set<Address> stored = cells.stream().map(StoredValue::address).collect(Collectors.toSet());
    long lastTimestamp = 0;
    List<LeaseHolder> running = new ArrayList<>();
    List<LeaseHolder> dead = new ArrayList<>();
    for (StoredValue cell : cells) {
      if (cell.address().equals(LedgerFormat.LAST_TIMESTAMP)) {
        lastTimestamp = Long.parseLong(new String(cell.value(), UTF_8));
      } else if (cell.address().family().equals(LedgerFormat.RUNS)) {
        boolean live =
            stored.contains(new Address(LedgerFormat.LEASES, cell.address().qualifier()));
        (live ? running : dead).add(JobJson.run(parse(cell.value())));
      }
    }
    return new Runs(lastTimestamp, running, dead);
  }

  /** Where a dead run staged its files, and the folders that its writes had replaced. */
  public List<String> foldersOf(LeaseHolder run) throws IOException {
    List<String> found =
        new ArrayList<>(OldFormats.foldersOf(json(new Address(LedgerFormat.RUNS, run.id()))));
    String prefix = LedgerFormat.foldersOf(run.id());
    for (StoredValue cell : cells(LedgerFormat.JOB, prefix, prefix + END)) {
      found.add(cell.address().qualifier().substring(prefix.length()));
    }
    return found;
  }

  /** The ledgers of the other jobs that load the same table, by the jobs' names. */
  public Map<String, Ledger> otherJobs() throws IOException {
    Map<String, Ledger> others = new TreeMap<>();
    store.otherJobs().forEach((name, row) -> others.put(name, new Ledger(row, job)));
    return others;
  }

  LedgerStore store() {
    return store;
  }

  Job job() {
    return job;
  }

  List<StoredValue> cells(String family, String from, @Nullable String to) throws IOException {
    return cells(family, from, to, Integer.MAX_VALUE);
  }

  /** A killed run can leave emptied cells, which are passed over. */
  private List<StoredValue> cells(String family, String from, @Nullable String to, int enough)
      throws IOException {
    List<StoredValue> cells = new ArrayList<>();
    int limit = Math.min(enough, CELLS_PER_READ);
    for (String start = from; ; ) {
      List<StoredValue> page = store.range(family, start, to, limit);
      page.stream().filter(cell -> cell.value().length > 0).forEach(cells::add);
      if (page.size() < limit || cells.size() >= enough) {
        return cells;
      }
      start = page.get(limit - 1).address().qualifier() + "\0";
    }
  }

  /** By qualifier. */
  Map<String, String> texts(List<Address> cells) throws IOException {
    Map<String, String> texts = new HashMap<>();
    for (StoredValue cell : store.get(cells, List.of())) {
      texts.put(cell.address().qualifier(), new String(cell.value(), UTF_8));
    }
    return texts;
  }

  JsonNode json(Address cell) throws IOException {
    return parse(texts(List.of(cell)).get(cell.qualifier()));
  }

  private JsonNode parse(@Nullable String json) throws IOException {
    return parse(json == null ? null : json.getBytes(UTF_8));
  }

  /** The missing node stands for a cell that is absent or emptied. */
  JsonNode parse(byte @Nullable [] json) throws IOException {
    if (json == null || json.length == 0) {
      return MissingNode.getInstance();
    }
    JsonNode tree = Json.readStored(json, LedgerFormat.VERSION, "The ledger " + store.name());
    for (JsonNode files : tree.findParents("folder")) {
      if (files.has("timestamp")) {
        ((ObjectNode) files).put("folder", folders.apply(files.path("folder").asText()));
      }
    }
    return tree;
  }
}
