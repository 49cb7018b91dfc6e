package io.saltload.ledger;

import io.saltload.merge.Probe;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The latest writes to one part of the table: a slice if slices are separate, and otherwise the
 * job.
 *
 * @param indexes the probes in each index, by its table
 * @param suspect whether they were lost from a table that has rows, which no key list may know
 * @param undo newest first
 * @param undoneTo the id that the last undo went back to, or 0
 */
public record Trail(
    Probes probes,
    Map<String, Probes> indexes,
    boolean suspect,
    List<UndoPoint> undo,
    long undoneTo) {
  public static final Trail NONE = new Trail(Probes.NONE, Map.of(), false, List.of(), 0);

  public Trail with(Probes other) {
    return new Trail(other, indexes, suspect, undo, undoneTo);
  }

  public Trail withIndexes(Map<String, Probes> others) {
    return new Trail(probes, others, suspect, undo, undoneTo);
  }

  /** For a load that begins, with these cells and these ways back. */
  public Trail beginning(List<Probe> cells, List<UndoPoint> points) {
    return new Trail(probes.expecting(cells), indexes, false, points, 0);
  }

  public Trail suspect(boolean value) {
    return new Trail(probes, indexes, value, undo, undoneTo);
  }

  public Trail withUndo(List<UndoPoint> points, long newUndoneTo) {
    return new Trail(probes, indexes, suspect, points, newUndoneTo);
  }

  public Trail withoutUndo() {
    return withUndo(List.of(), 0);
  }

  Stream<RunFiles> keyLists() {
    return undo.stream()
        .flatMap(point -> Stream.ofNullable(point.earlier()))
        .flatMap(earlier -> earlier.keyLists().stream());
  }

  Stream<RunFiles> savedRows() {
    return undo.stream().flatMap(point -> point.savedRows().stream());
  }
}
