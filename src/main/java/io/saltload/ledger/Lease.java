package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.ledger.LedgerStore.Address;
import io.saltload.ledger.LedgerStore.Condition;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.time.Duration;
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
  private final Set<String> offeredFolders = new HashSet<>();
  private LeaseHolder holder;
  private final boolean wholeJobByRight;
  private boolean inDoubt;
  private volatile @Nullable ScheduledFuture<?> renewals;

  public Lease(Ledger ledger, LeaseHolder holder, Duration life) {
    this.ledger = ledger;
    this.store = ledger.store();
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
      store.put(new Condition(cell, null), leaseCell(), life);
      rival = swap(holder, 1).rival();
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
  private Swap swap(LeaseHolder wanted, int timestamps) throws IOException {
    while (true) {
      Runs runs = ledger.runs();
      Optional<LeaseHolder> rival = rivalOf(wanted, runs);
      long last = runs.lastTimestamp();
      long first = Math.max(now(), last + 1);
      if (rival.isPresent()) {
        return new Swap(first, rival);
      }
      Map<Address, byte[]> cells = runCell(wanted);
      cells.put(LedgerFormat.LAST_TIMESTAMP, text(first + timestamps - 1));
      if (store.put(
          new Condition(LedgerFormat.LAST_TIMESTAMP, last == 0 ? null : text(last)), cells, null)) {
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
    return store.get(List.of(cell), List.of()).stream()
        .findAny()
        .orElseThrow(Lease::lost)
        .timestamp();
  }

  @Override
  public long reserve(int count) throws IOException {
    Swap swap = swap(holder, count);
    if (swap.rival().isPresent()) {
      throw lost();
    }
    return swap.firstTimestamp();
  }

  /** Tells the ledger of a folder before anything is written to it. */
  public void announce(String folder) throws IOException {
    Set<String> folders = new LinkedHashSet<>(holder.folders());
    folders.add(folder);
    holder = holder.withFolders(folders);
    put(runCell(holder));
  }

  @Override
  public boolean widen() throws IOException {
    return holder.wholeJob()
        || swap(holder.withScope(holder.from(), holder.to(), true), 1).rival().isEmpty();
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
    return wanted.equals(holder) || swap(wanted, 1).rival().isEmpty();
  }

  @Override
  public History record(History before, History after) throws IOException {
    LedgerFormat.Difference difference = LedgerFormat.between(before, after);
    if (difference.cells().isEmpty()) {
      return after;
    }
    Set<String> folders = new LinkedHashSet<>(holder.folders());
    folders.addAll(noLonger(before, after, History::keyListFolders));
    folders.addAll(noLonger(before, after, History::savedRowFolders));
    offeredFolders.addAll(folders);
    holder = holder.withFolders(folders);
    Map<Address, byte[]> cells = runCell(holder);
    cells.putAll(difference.cells());
    inDoubt = true;
    put(cells);
    inDoubt = false;
    if (!difference.emptied().isEmpty()) {
      store.delete(held, difference.emptied());
    }
    return after.asStored();
  }

  private static Set<String> noLonger(
      History before, History after, Function<History, Stream<String>> folders) {
    Set<String> gone = folders.apply(before).collect(Collectors.toCollection(TreeSet::new));
    folders.apply(after).forEach(gone::remove);
    return gone;
  }

  /** Whether a write to the ledger got no answer, and so may still take effect. */
  public boolean isInDoubt() {
    return inDoubt;
  }

  /** Whether an entry can ever have named the folder. */
  public boolean hasOffered(String folder) {
    return offeredFolders.contains(folder);
  }

  /** For a run whose folders have been dealt with: this one, which goes on, or a dead one. */
  public void forgetFoldersOf(LeaseHolder run) throws IOException {
    if (run.id().equals(holder.id())) {
      holder = holder.withFolders(List.of());
    } else {
      store.delete(held, List.of(new Address(LedgerFormat.RUNS, run.id())));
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
    end(holder.folders().isEmpty() ? List.of(cell, run) : List.of(cell));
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
    store.delete(held, cells);
  }

  /** Extends the lease, or fails if it has run out. */
  public void renew() throws IOException {
    if (!store.put(held, leaseCell(), life)) {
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
    if (!store.put(held, cells, null)) {
      throw lost();
    }
  }

  private Map<Address, byte[]> leaseCell() {
    return Map.of(cell, cell.qualifier().getBytes(UTF_8));
  }

  private static Map<Address, byte[]> runCell(LeaseHolder run) {
    Map<Address, byte[]> cells = new LinkedHashMap<>();
    cells.put(new Address(LedgerFormat.RUNS, run.id()), Json.write(JobJson.write(run)));
    return cells;
  }

  private static byte[] text(long number) {
    return Long.toString(number).getBytes(UTF_8);
  }

  private static Failure lost() {
    return new Failure(
        ErrorCode.LEASE_LOST,
        "This run stalled for so long that its lease ran out, and another run may have taken over.",
        "Run the same command again.");
  }
}
