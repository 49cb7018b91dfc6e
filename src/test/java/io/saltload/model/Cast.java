package io.saltload.model;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Draws the jobs of a random history, and the rows of their sources. */
final class Cast {
  private static final List<String> KINDS = List.of("separate", "snapshots", "changes");

  /** The key that two jobs with the same columns and the same constant may both have. */
  static final String CONTESTED = "m";

  final List<ModelJob> jobs = new ArrayList<>();
  private final Random random;
  private final Map<ModelJob, List<ModelJob.Row>> lastDrawn = new HashMap<>();
  private int versions;

  /** The first job's kind goes round with the seed. */
  Cast(long seed, Random random) {
    this.random = random;
    ModelJob one = add("one", KINDS.get((int) (seed % KINDS.size())));
    if (oneIn(2)) {
      ModelJob two = add("two", KINDS.get(random.nextInt(KINDS.size())));
      switch (random.nextInt(4)) {
        case 0 -> two.keyPrefix = "two";
        case 1 -> {
          two.family = "e";
          two.mapFamily = two.mapFamily == null ? null : "u";
        }
        default -> {
          two.keys = List.of("c", CONTESTED, "y");
          for (ModelJob job : List.of(one, two)) {
            job.deletes &= job.mapFamily == null;
            job.keys =
                job.keys.stream()
                    .filter(key -> !job.is("changes") || !key.equals(CONTESTED))
                    .toList();
          }
        }
      }
    }
  }

  private ModelJob add(String name, String kind) {
    ModelJob job = new ModelJob(name, kind);
    job.keyPrefix = "one";
    job.mapFamily = oneIn(3) ? null : "t";
    job.keepLoads = random.nextInt(3);
    job.dayInKey &= !oneIn(5);
    job.keepsNulls = job.is("changes") && oneIn(3);
    job.retainedDays = job.is("separate") && oneIn(3) ? 3 : 0;
    if (job.is("snapshots") && !oneIn(3)) {
      chooseWrite(job);
    }
    jobs.add(job);
    return job;
  }

  /** Mostly `write: changed`, with rows that come due within the history or do not. */
  void chooseWrite(ModelJob job) {
    job.rewriteAfter = oneIn(5) ? null : Duration.ofHours(oneIn(2) ? 2 : 720);
  }

  /** Whether two jobs write the same columns, and no constant tells their keys apart. */
  boolean overlap() {
    return jobs.size() > 1 && jobs.get(1).keys.contains("c");
  }

  /** A number that no value has had. */
  int nextVersion() {
    return ++versions;
  }

  ModelJob.Version draw(ModelJob job, int day, boolean contests) {
    int id = nextVersion();
    List<ModelJob.Row> rows = new ArrayList<>();
    boolean sparse = oneIn(6);
    List<ModelJob.Row> last = lastDrawn.getOrDefault(job, List.of());
    for (String key : job.keys) {
      if (job.rewriteAfter != null
          && !last.isEmpty()
          && (contests || !key.equals(CONTESTED))
          && !oneIn(3)) {
        job.repeatsValues = true;
        last.stream().filter(row -> row.key().equals(key)).forEach(rows::add);
      } else if ((sparse ? oneIn(4) : !oneIn(4)) && (contests || !key.equals(CONTESTED))) {
        Map<String, String> tags = new TreeMap<>();
        Stream.of("p", "q")
            .filter(tag -> oneIn(3))
            .forEach(tag -> tags.put(tag, "v" + id + key + tag));
        boolean deletes = job.deletes && oneIn(8);
        rows.add(
            new ModelJob.Row(
                job.sourceKey(key, day),
                oneIn(4) ? null : "v" + id + key + "a",
                oneIn(3) ? null : "v" + id + key + "b",
                tags,
                deletes,
                !deletes && oneIn(job.is("changes") ? 80 : 20)));
      }
    }
    lastDrawn.put(job, rows);
    return new ModelJob.Version(id, rows);
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }
}
