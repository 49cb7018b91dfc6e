package io.saltload.report;

import io.saltload.alert.JobStatus;
import io.saltload.command.KeyAnatomy;
import io.saltload.command.Progress;
import io.saltload.command.RegionResult;
import io.saltload.command.RunLog;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.merge.Counts;
import io.saltload.plan.ColumnShare;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.ExitStatus;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import java.lang.management.ManagementFactory;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a command has found and done so far. It is filled in as work goes, so that a failure has one
 * too, and another thread can end it when the process is told to stop.
 */
public final class Report implements RunLog {
  private static final String FIRST_PHASE = "prepare";

  private final String command;
  private final Progress progress;
  private final Clock clock;
  private final Map<Slice, SliceResult> slices = new TreeMap<>();
  private final Map<byte[], RegionResult> regions = new TreeMap<>(Arrays::compareUnsigned);
  private final Map<String, Double> seconds = new LinkedHashMap<>();
  private final Map<String, Double> startUp = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Map<String, Long> figures = new LinkedHashMap<>();
  private final List<Report> parts = new ArrayList<>();
  private Map<String, Long> differencesByColumn = Map.of();
  private List<KeyAnatomy> keys = List.of();
  private ColumnShares columns = new ColumnShares(Slice.WHOLE, List.of());
  private List<Problem> problems = List.of();
  private List<JobStatus> jobs = List.of();
  private String file = "";
  private String job = "";
  private String table = "";
  private String summary = "";
  private String createdTable = "";
  private String phase = FIRST_PHASE;
  private long phaseStart = System.nanoTime();
  private long stepStart = phaseStart;
  private boolean changed;
  private boolean partlyChanged;
  private boolean ended;

  public Report(String command, Progress progress, Clock clock) {
    this.clock = clock;
    this.command = command;
    this.progress = progress;
    startUp.put("launch", ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
  }

  /** The report of one of the command's jobs. Its lines of progress begin with {@code prefix}. */
  public synchronized Report part(String prefix) {
    requireGoing();
    Report part =
        new Report(
            command,
            new Progress() {
              @Override
              public void say(String line) {
                progress.say(prefix + line);
              }

              @Override
              public void advance(int done, int total) {
                progress.advance(done, total);
              }
            },
            clock);
    parts.add(part);
    return part;
  }

  /** For a job whose turn has come. It fails if the command has been stopped. */
  public synchronized void begin() {
    requireGoing();
    startUp.clear();
    phaseStart = System.nanoTime();
    stepStart = phaseStart;
  }

  /** Names the job file, which is all that is known of a job that cannot be read. */
  public synchronized void readFrom(String jobFile) {
    file = jobFile;
  }

  /** The latest word of {@code status} on all of its jobs. */
  public synchronized void jobs(List<JobStatus> all) {
    if (!ended) {
      jobs = List.copyOf(all);
    }
  }

  public synchronized void about(Job subject) {
    job = subject.name();
    table = subject.target().table();
  }

  @Override
  public void say(String line) {
    progress.say(line);
  }

  @Override
  public void phase(String name, String doing) {
    synchronized (this) {
      requireGoing();
      prepared("ledger");
      endPhase();
      phase = name;
    }
    progress.say(name + ": " + doing);
  }

  @Override
  public synchronized void prepared(String step) {
    if (phase.equals(FIRST_PHASE)) {
      long now = System.nanoTime();
      startUp.merge(step, (now - stepStart) / 1e9, Double::sum);
      stepStart = now;
    }
  }

  /** The seconds before the command began, and those of each step of its first phase. */
  synchronized Map<String, Double> startUp() {
    return new LinkedHashMap<>(startUp);
  }

  private void endPhase() {
    long now = System.nanoTime();
    seconds.merge(phase, (now - phaseStart) / 1e9, Double::sum);
    phaseStart = now;
  }

  @Override
  public synchronized void note(String note) {
    notes.add(note);
  }

  @Override
  public synchronized void slice(SliceResult slice) {
    slices.put(slice.slice(), slice);
  }

  @Override
  public synchronized void columns(Slice slice, List<ColumnShare> shares) {
    columns = new ColumnShares(slice, shares);
  }

  @Override
  public synchronized void region(byte[] startKey, RegionResult region) {
    regions.merge(startKey, region, RegionResult::plus);
  }

  @Override
  public synchronized void sampleKeys(List<KeyAnatomy> samples) {
    keys = samples;
  }

  @Override
  public synchronized void figure(String name, long value) {
    figures.merge(name, value, Long::sum);
  }

  @Override
  public synchronized void wouldCreate(String statement) {
    createdTable = statement;
  }

  @Override
  public synchronized void tableChanging(boolean partly) {
    requireGoing();
    changed = true;
    partlyChanged = partly;
  }

  @Override
  public synchronized void tableSettled() {
    partlyChanged = partlyChanged && ended;
  }

  synchronized void summarize(String sentence) {
    summary = sentence;
  }

  synchronized void differencesByColumn(Map<String, Long> rows) {
    differencesByColumn = rows;
  }

  /** Settles the outcome, unless it is settled. Returns whether this call did. */
  public synchronized boolean end(List<Problem> found) {
    if (ended) {
      return false;
    }
    ended = true;
    endPhase();
    problems = found;
    return true;
  }

  /** Ends a command that is still at work, which from then on cannot begin to change the table. */
  public synchronized boolean stop() {
    parts.forEach(Report::stop);
    return end(
        List.of(
            new Problem(
                partlyChanged() ? ErrorCode.LOAD_INTERRUPTED : ErrorCode.STOPPED,
                "The process was told to stop during the phase " + phase + ".",
                "Run the same command again.")));
  }

  private void requireGoing() {
    if (ended) {
      Failure.throwIfAny(problems);
    }
  }

  /** For what goes wrong after the work itself has ended. */
  public synchronized void addProblems(List<Problem> more) {
    problems = Stream.concat(problems.stream(), more.stream()).toList();
  }

  public synchronized ExitStatus exitStatus() {
    return problems.isEmpty() ? ExitStatus.DONE : problems.get(0).code().exitStatus();
  }

  /** Whether this command may have changed the target table in any way. */
  synchronized boolean hbaseChanged() {
    return changed || parts.stream().anyMatch(Report::hbaseChanged);
  }

  synchronized boolean partlyChanged() {
    return partlyChanged || parts.stream().anyMatch(Report::partlyChanged);
  }

  synchronized Counts counts() {
    return Stream.concat(
            slices.values().stream(), parts.stream().flatMap(part -> part.loadedSlices().stream()))
        .map(SliceResult::counts)
        .reduce(Counts.NONE, Counts::plus);
  }

  /** The slices that this command has loaded. */
  synchronized List<SliceResult> loadedSlices() {
    return slices.values().stream()
        .filter(slice -> slice.state() == SliceState.LOADED && slice.timestamp() > 0)
        .toList();
  }

  synchronized double totalSeconds() {
    return seconds.values().stream().mapToDouble(taken -> taken).sum();
  }

  synchronized int files() {
    return regions.values().stream().mapToInt(RegionResult::files).sum()
        + parts.stream().mapToInt(Report::files).sum();
  }

  String command() {
    return command;
  }

  synchronized String job() {
    return job;
  }

  /** The job's, or that of a file which gives none. */
  synchronized String name() {
    return job.isEmpty() ? file : job;
  }

  /** Those of its jobs, if the command changes many. */
  synchronized List<Report> parts() {
    return List.copyOf(parts);
  }

  synchronized String file() {
    return file;
  }

  synchronized List<JobStatus> jobs() {
    return jobs;
  }

  Instant now() {
    return clock.instant();
  }

  synchronized String table() {
    return table;
  }

  /** What the command did, in a sentence or two, or nothing. */
  synchronized String summary() {
    return summary;
  }

  /** The phase that is running, or in which the command ended. */
  synchronized String phase() {
    return phase;
  }

  synchronized List<SliceResult> slices() {
    return List.copyOf(slices.values());
  }

  synchronized List<RegionResult> regions() {
    return List.copyOf(regions.values());
  }

  synchronized Map<String, Double> seconds() {
    return new LinkedHashMap<>(seconds);
  }

  synchronized Map<String, Long> figures() {
    Map<String, Long> sums = new LinkedHashMap<>(figures);
    parts.forEach(
        part -> part.figures().forEach((name, value) -> sums.merge(name, value, Long::sum)));
    return sums;
  }

  synchronized Map<String, Long> differencesByColumn() {
    return differencesByColumn;
  }

  synchronized List<String> notes() {
    return Stream.concat(
            notes.stream(),
            parts.stream()
                .flatMap(
                    part ->
                        part.notes().stream()
                            .map(note -> parts.size() == 1 ? note : part.name() + ": " + note)))
        .toList();
  }

  synchronized ColumnShares columns() {
    return columns;
  }

  synchronized List<KeyAnatomy> keys() {
    return keys;
  }

  synchronized String createdTable() {
    return createdTable;
  }

  synchronized List<Problem> problems() {
    return problems;
  }
}
