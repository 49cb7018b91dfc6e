package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.ledger.LedgerStore.Address;
import io.saltload.ledger.LedgerStore.Condition;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A run's exclusive hold on some slices. It is a cell with a TTL, so the region server's clock
 * alone decides when it runs out, and every write to the ledger has that cell as its condition.
 *
 * <p>Each change to what runs hold raises the job's last timestamp in a compare-and-swap, which
 * shuts out a run that is racing for the same slices.
 */
public final class Lease implements LedgerAccess {
  /** A Hadoop setting: how long a lease outlives its last renewal. */
  public static final String SECONDS = "saltload.lease.seconds";

  public static final int DEFAULT_SECONDS = 90;

  private static final int RENEWALS_PER_LIFE = 6;
  private static final ScheduledThreadPoolExecutor RENEWER = renewer();

  private final Ledger ledger;
  private final LedgerStore store;
  private final Duration life;
  private final Address cell;
  private final Condition held;
  private final LedgerWriter writer;

  /** Where this run stages its files, and the folders that its writes have replaced. */
  private final Set<String> folders = new LinkedHashSet<>();

  private final Set<String> offeredFolders = new HashSet<>();
  private LeaseHolder holder;
  private final boolean wholeJobByRight;
  private boolean inDoubt;
  private boolean isMigrated;
  private volatile @Nullable ScheduledFuture<?> renewals;

  public Lease(Ledger ledger, LeaseHolder holder, Duration life) {
    this.ledger = ledger;
    this.store = ledger.store();
    writer = new LedgerWriter(store);
    this.holder = holder;
    this.life = life;
    wholeJobByRight = holder.wholeJob();
    cell = new Address(LedgerFormat.LEASES, holder.id());
    held = new Condition(cell, holder.id().getBytes(UTF_8));
  }

  private static ScheduledThreadPoolExecutor renewer() {
    ScheduledThreadPoolExecutor renewer =
        new ScheduledThreadPoolExecutor(
            2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("saltload-lease").build());
    renewer.setRemoveOnCancelPolicy(true);
    return renewer;
  }

  /** Takes the lease, creating the ledger if need be, or returns the run that is in the way. */
  public Optional<LeaseHolder> tryAcquire() throws IOException {
    store.create();
    Optional<LeaseHolder> rival = rivalOf(holder, ledger.runs());
    if (rival.isEmpty()) {
      // A Put has one TTL for all of its cells. Alone, this cell holds nothing and just expires.
      store.putExpiring(new Condition(cell, null), text(id()), life);
      rival = swap(holder, 0, 1).rival();
    }
    if (rival.isEmpty()) {
      long period = life.toMillis() / RENEWALS_PER_LIFE;
      renewals =
          RENEWER.scheduleWithFixedDelay(
              this::renewInBackground, period, period, TimeUnit.MILLISECONDS);
    }
    return rival;
  }

  private record Swap(long firstTimestamp, Optional<LeaseHolder> rival) {}

  /** Lists this run as {@code wanted}, and takes timestamps. Repeating it does no harm. */
  private Swap swap(LeaseHolder wanted, long above, int timestamps) throws IOException {
    while (true) {
      Runs runs = ledger.runs();
      Optional<LeaseHolder> rival = rivalOf(wanted, runs);
      long last = runs.lastTimestamp();
      long first = Math.max(now(), Math.max(last, above) + 1);
      if (rival.isPresent()) {
        return new Swap(first, rival);
      }
      Map<Address, byte[]> cells = runCell(wanted);
      cells.put(LedgerFormat.LAST_TIMESTAMP, text(first + timestamps - 1));
      if (writer.put(
          new Condition(LedgerFormat.LAST_TIMESTAMP, last == 0 ? null : text(last)), cells)) {
        holder = wanted;
        return new Swap(first, rival);
      }
    }
  }

  private static Optional<LeaseHolder> rivalOf(LeaseHolder wanted, Runs runs) {
    return runs.running().stream()
        .filter(other -> !other.id().equals(wanted.id()) && wanted.excludes(other))
        .findFirst();
  }

  /** HBase's time, which is the timestamp of the renewed lease. It fails if that has run out. */
  @Override
  public long now() throws IOException {
    renew();
    long now =
        store.get(List.of(cell), List.of()).stream().findAny().orElseThrow(Lease::lost).timestamp();
    writer.sawTime(now);
    return now;
  }

  @Override
  public long reserve(long above, int count) throws IOException {
    Swap swap = swap(holder, above, count);
    if (swap.rival().isPresent()) {
      throw lost();
    }
    return swap.firstTimestamp();
  }

  /** Tells the ledger of a folder before anything is written to it. */
  public void announce(String folder) throws IOException {
    folders.add(folder);
    put(folderCells(holder, List.of(folder)));
  }

  /** Tells other jobs what this run is writing, or with null that it is waiting for them. */
  public void claim(@Nullable Claim claim) throws IOException {
    holder = holder.claiming(claim);
    put(runCell(holder));
  }

  @Override
  public boolean widen() throws IOException {
    return holder.wholeJob()
        || swap(holder.withScope(holder.from(), holder.to(), true), 0, 1).rival().isEmpty();
  }

  @Override
  public void narrow() throws IOException {
    if (holder.wholeJob() && !wholeJobByRight) {
      holder = holder.withScope(holder.from(), holder.to(), false);
      put(runCell(holder));
    }
  }

  /** Holds these slices in place of its own, unless another run holds one of them. */
  public boolean moveTo(Slice from, Slice to) throws IOException {
    LeaseHolder wanted = holder.withScope(from.toString(), to.toString(), wholeJobByRight);
    return wanted.equals(holder) || swap(wanted, 0, 1).rival().isEmpty();
  }

  @Override
  public History record(History before, History after) throws IOException {
    Map<Address, byte[]> cells = LedgerFormat.between(before, after, false);
    if (cells.isEmpty()) {
      return after;
    }
    if (!isMigrated) {
      JsonNode record = ledger.json(LedgerFormat.RECORD);
      if (!record.isMissingNode() && OldFormats.isOld(record)) {
        cells = LedgerFormat.between(before, after, true);
        for (Address outdated : OldFormats.outdatedCells(record, ledger)) {
          cells.putIfAbsent(outdated, LedgerFormat.EMPTY);
        }
      }
    }
    List<Address> emptied =
        List.copyOf(Maps.filterValues(cells, value -> value.length == 0).keySet());
    Set<String> replaced = noLonger(before, after, History::keyLists);
    replaced.addAll(noLonger(before, after, History::savedRows));
    cells.putAll(folderCells(holder, replaced));
    folders.addAll(replaced);
    offeredFolders.addAll(folders);
    inDoubt = true;
    put(cells);
    inDoubt = false;
    isMigrated = true;
    if (!emptied.isEmpty()) {
      writer.delete(held, emptied);
    }
    return after;
  }

  /**
   * Stores a whole history again if it has entries of format 2, whose cells keep probes that are no
   * longer read.
   */
  public void dropOldCells(History whole) throws IOException {
    if (whole.definition() != null && ledger.hasOldEntries()) {
      put(LedgerFormat.between(whole, whole, true));
    }
  }

  /** Whether other slices need such a folder is asked later, since other runs may hold them. */
  private static Set<String> noLonger(
      History before, History after, Function<History, Stream<RunFiles>> files) {
    Set<RunFiles> kept = files.apply(after).collect(Collectors.toSet());
    return files
        .apply(before)
        .filter(some -> !kept.contains(some))
        .map(RunFiles::folder)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Map<Address, byte[]> folderCells(LeaseHolder run, Collection<String> folders) {
    Map<Address, byte[]> cells = new HashMap<>();
    folders.forEach(
        folder ->
            cells.put(
                new Address(LedgerFormat.JOB, LedgerFormat.foldersOf(run.id()) + folder),
                text(true)));
    return cells;
  }

  /** Whether a write to the ledger got no answer, and so may still take effect. */
  public boolean isInDoubt() {
    return inDoubt;
  }

  /** Whether an entry can ever have named the folder. */
  public boolean hasOffered(String folder) {
    return offeredFolders.contains(folder);
  }

  public List<String> folders() {
    return List.copyOf(folders);
  }

  /** For a run whose folders have been dealt with: this one, which goes on, or a dead one. */
  public void forget(LeaseHolder run, List<String> cleared) throws IOException {
    Set<Address> cells = new HashSet<>(folderCells(run, cleared).keySet());
    if (!run.id().equals(id())) {
      cells.add(new Address(LedgerFormat.RUNS, run.id()));
    }
    if (!cells.isEmpty() && writer.delete(held, cells) && run.id().equals(id())) {
      cleared.forEach(folders::remove);
    }
  }

  public LeaseHolder holder() {
    return holder;
  }

  @Override
  public String id() {
    return holder.id();
  }

  /** Gives the lease up. While it has folders, the run stays listed for the next to clear away. */
  public void release() throws IOException {
    Address run = new Address(LedgerFormat.RUNS, cell.qualifier());
    end(folders.isEmpty() ? List.of(cell, run) : List.of(cell));
  }

  /** Ends the lease from another thread. The run can write nothing more to the ledger. */
  public void revoke() throws IOException {
    end(List.of(cell));
  }

  private void end(List<Address> cells) throws IOException {
    ScheduledFuture<?> scheduled = renewals;
    if (scheduled != null) {
      scheduled.cancel(false);
    }
    writer.delete(held, cells);
  }

  /** Extends the lease, or fails if it has run out. */
  public void renew() throws IOException {
    if (!store.putExpiring(held, text(cell.qualifier()), life)) {
      throw lost();
    }
  }

  private void renewInBackground() {
    try {
      renew();
    } catch (IOException e) {
      LoggerFactory.getLogger(Lease.class).warn("Could not renew the lease; will try again", e);
    }
  }

  private void put(Map<Address, byte[]> cells) throws IOException {
    if (!writer.put(held, cells)) {
      throw lost();
    }
  }

  private static Map<Address, byte[]> runCell(LeaseHolder run) {
    Map<Address, byte[]> cells = new LinkedHashMap<>();
    cells.put(new Address(LedgerFormat.RUNS, run.id()), Json.write(JobJson.write(run)));
    return cells;
  }

  private static byte[] text(Object value) {
    return value.toString().getBytes(UTF_8);
  }

  private static Failure lost() {
    return new Failure(
        ErrorCode.LEASE_LOST,
        "This run stalled for so long that its lease ran out, and another run may have taken over.",
        "Run the same command again.");
  }
}
