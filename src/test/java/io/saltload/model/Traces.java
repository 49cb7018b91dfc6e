package io.saltload.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Searches all that a job stores in a {@link MemoryWorld} for a text. */
record Traces(MemoryWorld world, ModelJob job) {
  /** Every version that a reader can still ask for, in the table and its indexes. */
  Set<MemoryTable.Entry> cells() {
    return Stream.concat(
            Stream.of(world.table), IntStream.rangeClosed(1, job.indexes).mapToObj(world::index))
        .flatMap(table -> table.keys().stream().flatMap(key -> table.versions(key).stream()))
        .collect(Collectors.toSet());
  }

  List<String> of(String person) {
    Stream<String> files =
        world.folders.values().stream()
            .flatMap(folder -> folder.parts.values().stream().flatMap(List::stream))
            .map(
                entry ->
                    "file "
                        + new String(entry.key(), ISO_8859_1)
                        + " "
                        + new String(entry.bytes(), ISO_8859_1));
    return Stream.of(cells().stream().map(Object::toString), files, probes())
        .flatMap(all -> all)
        .filter(text -> text.contains(person))
        .toList();
  }

  private Stream<String> probes() {
    try {
      return world.services(job, Duration.ZERO).ledger().whole().trails().values().stream()
          .flatMap(
              trail -> Stream.concat(Stream.of(trail.probes()), trail.indexes().values().stream()))
          .flatMap(probes -> probes.all().stream())
          .map(probe -> "probe " + new String(probe.key(), ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
