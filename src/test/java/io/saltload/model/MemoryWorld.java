package io.saltload.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.alert.Alert;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.command.Adopt;
import io.saltload.command.Backfill;
import io.saltload.command.Erase;
import io.saltload.command.ErrorClassifier;
import io.saltload.command.Forget;
import io.saltload.command.JobServices;
import io.saltload.command.Leases;
import io.saltload.command.Preview;
import io.saltload.command.Rename;
import io.saltload.command.Rollbacks;
import io.saltload.command.Run;
import io.saltload.command.RunFolders;
import io.saltload.command.RunLog;
import io.saltload.command.Status;
import io.saltload.command.Sync;
import io.saltload.command.Verify;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.LeaseHolder;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Runs;
import io.saltload.plan.Request;
import io.saltload.plan.SliceResult;
import io.saltload.plan.Suggestions;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Problem;
import io.saltload.testing.ManualClock;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The real commands, policies and ledger, on a table, a ledger row and a work directory in memory.
 */
class MemoryWorld implements World {
  private static final List<Column> SCHEMA =
      Stream.of("k string", "a string", "b string", "tags map<string,string>", "ts bigint")
          .map(column -> new Column(column.split(" ")[0], ColumnType.parse(column.split(" ")[1])))
          .toList();
  private static final Map<String, Map.Entry<Job, BoundJob>> JOBS = new ConcurrentHashMap<>();

  final ManualClock clock = new ManualClock(Instant.parse("2026-12-20T00:00:00Z"));
  final Fuse fuse = new Fuse(clock);
  final NavigableMap<String, MemoryWorkDir.Folder> folders = new TreeMap<>();
  final Map<String, MemoryLedger> ledgers = new TreeMap<>();
  final MemoryTable table;

  /** What the last command noted. */
  final List<String> notes = new ArrayList<>();

  /** The slice that the last command spoke of last. */
  SliceResult reported;

  private final RunLog log =
      (RunLog)
          Proxy.newProxyInstance(
              RunLog.class.getClassLoader(),
              new Class<?>[] {RunLog.class},
              (proxy, method, arguments) -> {
                if (method.getName().equals("note")) {
                  notes.add((String) arguments[0]);
                } else if (method.getName().equals("slice")) {
                  reported = (SliceResult) arguments[0];
                } else if (method.getName().equals("say")
                    && arguments[0].toString().startsWith("Waiting")) {
                  pass(Duration.ofSeconds(50));
                }
                return null;
              });
  private final Duration ttl;
  private final Map<Integer, MemoryTable> indexes = new TreeMap<>();

  private final int versions;
  private long ledgerAhead;

  MemoryWorld(Duration ttl) {
    this(ttl, 1);
  }

  MemoryWorld(Duration ttl, int versions) {
    this.versions = versions;
    this.ttl = ttl;
    table = new MemoryTable(clock, ttl);
  }

  @Override
  public Duration ttl() {
    return ttl;
  }

  @Override
  public long now() {
    return clock.millis();
  }

  @Override
  public SortedMap<String, Stored> table() {
    return table.table();
  }

  @Override
  public MemoryTable index(int number) {
    return indexes.computeIfAbsent(number, any -> new MemoryTable(clock, ttl));
  }

  @Override
  public String sourceTable(ModelJob job) {
    return "source";
  }

  @Override
  public String workDir() {
    return "work";
  }

  @Override
  public String tableName() {
    return "t";
  }

  @Override
  public void publish(ModelJob job, int day) {}

  JobServices services(ModelJob model, Duration driverSkew) {
    return services(model, driverSkew, Invocation.of(""));
  }

  private JobServices services(ModelJob model, Duration driverSkew, Invocation command) {
    MemoryWorkDir workDir =
        new MemoryWorkDir(folders, workDir() + model.workDir, model.name(), fuse);
    Map.Entry<Job, BoundJob> job = JOBS.computeIfAbsent(model.yaml(this), MemoryWorld::bind);
    MemoryDataPath data =
        new MemoryDataPath(model, job.getKey(), job.getValue(), this, workDir, command.has("puts"));
    MemoryLedger row =
        ledgers.computeIfAbsent(
            model.name(),
            name -> new MemoryLedger(ledgers, () -> clock.millis() + ledgerAhead, fuse));
    Ledger ledger = new Ledger(row, job.getKey());
    Clock driver = Clock.offset(clock, driverSkew);
    Leases leases =
        new Leases(
            ledger,
            workDir,
            log,
            driver,
            new Leases.Terms(
                "test",
                Duration.ofSeconds(90),
                () -> Duration.ofMillis(command.has("--wait") ? 1 : 0)));
    return new JobServices(
        job.getKey(),
        ledger,
        leases,
        data,
        data.main,
        Collections.unmodifiableMap(data.indexes),
        data,
        workDir,
        log,
        driver);
  }

  private static Map.Entry<Job, BoundJob> bind(String yaml) {
    Job job = JobFile.read("job.yaml", new ByteArrayInputStream(yaml.getBytes(UTF_8)));
    return Map.entry(job, BoundJob.bind(job, SCHEMA));
  }

  @Override
  public Outcome run(
      ModelJob job, Invocation command, Duration driverSkew, Random fault, Runnable meanwhile) {
    return run(
        job,
        command,
        driverSkew,
        fault == null ? Fuse.Trap.NONE : Fuse.Trap.anywhere(fault, meanwhile));
  }

  Outcome run(ModelJob job, Invocation command, Duration driverSkew, Fuse.Trap trap) {
    notes.clear();
    List<Problem> problems =
        fuse.guarding(
            trap,
            () -> {
              try {
                return execute(services(job, driverSkew, command), command);
              } catch (IOException | RuntimeException e) {
                return ErrorClassifier.problems(e);
              }
            });
    if (problems.isEmpty()) {
      return new Outcome(0, "", "");
    }
    Problem first = problems.get(0);
    return new Outcome(
        first.code().exitStatus().code(),
        first.code().name(),
        first.message() + " " + first.advice());
  }

  private static List<Problem> execute(JobServices services, Invocation command)
      throws IOException {
    List<Slice> slices =
        command
            .value("--slice")
            .map(id -> List.of(Slice.ofId(id)))
            .orElseGet(
                () ->
                    IntStream.rangeClosed(Math.max(1, command.from()), command.to())
                        .mapToObj(day -> Slice.ofId(Invocation.slice(day)))
                        .toList());
    Slice slice = slices.isEmpty() ? null : slices.get(0);
    Set<Waiver> accepted =
        Stream.of(Waiver.values())
            .filter(waiver -> command.accepts(waiver.toString()))
            .collect(Collectors.toSet());
    Request request =
        new Request(
            accepted,
            command.has("--reload") ? slice : null,
            command.has("--rewrite"),
            new Suggestions(List.of("job.yaml"), false));
    boolean dryRun = command.has("--dry-run");
    switch (command.name()) {
      case "run" -> Run.slice(services, slice, request);
      case "backfill" ->
          Backfill.range(
              services,
              slices,
              request,
              new Backfill.Options(
                  Integer.parseInt(command.value("--batch").orElse("168")), Duration.ZERO));
      case "undo" ->
          Rollbacks.undo(
              services,
              slice,
              Long.parseLong(command.value("--load").orElse("0")),
              request,
              dryRun);
      case "unload" -> Rollbacks.unload(services, slices, request, dryRun);
      case "adopt" -> {
        if (command.has("--from")) {
          Rename.from(services, command.value("--from").orElseThrow(), request, dryRun);
        } else {
          Adopt.table(services, request, false, dryRun);
        }
      }
      case "erase" -> {
        return Erase.job(services, request, dryRun).problems();
      }
      case "sync" -> {
        Sync.Result synced =
            Sync.job(
                services,
                request.suggest(),
                Integer.parseInt(command.value("--max-slices").orElse("168")),
                dryRun);
        services.log().note("waiting: " + synced.waiting());
        return synced.problems();
      }
      case "forget" -> Forget.slices(services, slice, request);
      case "status" -> {
        List<Alert> alerts = Status.of(services, slices, request.suggest()).alerts();
        return command.has("--check")
            ? alerts.stream().map(MemoryWorld::asProblem).toList()
            : List.of();
      }
      case "verify" -> {
        return Verify.slice(services, slice, request).problems();
      }
      default -> {
        return Preview.slice(services, slice, request).problems();
      }
    }
    return List.of();
  }

  @Override
  public void put(String key, String family, String qualifier, String value) {
    clock.advance(Duration.ofMillis(1));
    put(key, family, qualifier, value, now());
  }

  @Override
  public void put(String key, String family, String qualifier, String value, long timestamp) {
    table.add(new MemoryTable.Entry(key, family, qualifier, timestamp, value));
  }

  private static Problem asProblem(Alert alert) {
    return new Problem(
        ErrorCode.NEEDS_ATTENTION,
        alert.reason() + ": " + alert.explanation(),
        "Fix: " + alert.commands().get(0));
  }

  @Override
  public void delete(String key, String family, String qualifier) {
    put(key, family, qualifier, null);
  }

  @Override
  public void truncate() {
    table.truncate();
  }

  @Override
  public void takeSnapshot() {
    table.takeSnapshot();
  }

  @Override
  public void restoreSnapshot() {
    table.restoreSnapshot();
  }

  @Override
  public void compact(Random random) {
    table.compact(versions);
    indexes.values().forEach(index -> index.compact(versions));
  }

  @Override
  public void loseWorkDir() {
    folders.clear();
  }

  @Override
  public void damageAFile(Random random) {
    if (!folders.isEmpty()) {
      // Their names are random, but for the timestamp at the end.
      List<String> names =
          folders.keySet().stream()
              .sorted(Comparator.comparing(name -> name.substring(name.lastIndexOf('-'))))
              .toList();
      folders
          .get(names.get(random.nextInt(names.size())))
          .damaged
          .add(RunFolders.FileKind.values()[random.nextInt(2)]);
    }
  }

  @Override
  public void setLedgerClock(Duration ahead) {
    ledgers.values().forEach(MemoryLedger::dropExpired);
    ledgerAhead = ahead.toMillis();
  }

  @Override
  public Set<String> files() {
    Set<String> files = new HashSet<>();
    folders.forEach(
        (name, folder) -> folder.parts.keySet().forEach(part -> files.add(name + "/" + part)));
    return files;
  }

  @Override
  public boolean isOwnFile(ModelJob job, String name, String file) {
    return file.startsWith(workDir() + job.workDir + "/" + name + "/");
  }

  @Override
  public void pass(Duration time) {
    clock.advance(time);
  }

  @Override
  public void checkNoLeaks(ModelJob job) {
    Set<String> needed = new HashSet<>();
    try {
      Job any = services(job, Duration.ZERO).job();
      for (MemoryLedger row : ledgers.values()) {
        Ledger ledger = new Ledger(row, any);
        History history = ledger.whole();
        Stream.concat(history.keyLists(), history.savedRows())
            .forEach(files -> needed.add(files.folder()));
        Runs runs = ledger.runs();
        for (LeaseHolder run :
            Stream.concat(runs.running().stream(), runs.dead().stream()).toList()) {
          needed.addAll(ledger.foldersOf(run));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(folders.keySet())
        .as("folders in work_dir")
        .filteredOn(folder -> isOwnFile(job, job.name, folder))
        .isSubsetOf(needed);
  }
}
