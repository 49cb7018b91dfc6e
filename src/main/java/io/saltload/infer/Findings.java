package io.saltload.infer;

import io.saltload.cell.Column;
import io.saltload.infer.CellSearch.Cells;
import io.saltload.job.Slice;
import io.saltload.job.Target.SlicesAre;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tested draft, and what the user must know about it.
 *
 * @param keyNotes sentences on other keys that fit as well
 * @param keyWarnings sentences on sampled keys that do not fit
 * @param timestamp where the cells have their times from, as the job file says it
 */
record Findings(
    JobDraft draft,
    List<String> keyNotes,
    List<String> keyWarnings,
    Cells cells,
    Trial trial,
    SlicesAre slicesAre,
    @Nullable String timestamp) {

  JobSearch.Result result() {
    List<String> warnings = new ArrayList<>(keyWarnings);
    if (!cells.foreign().isEmpty()) {
      warnings.add(
          "No source column explains these cells, so the job does not write them: "
              + listed(cells.foreign())
              + ".");
    }
    List<String> problems =
        Stream.concat(cells.problems().stream(), trial.problems().stream()).toList();
    List<String> top = new ArrayList<>(trial.summary());
    warnings.forEach(warning -> top.add("Warning: " + warning));
    problems.forEach(problem -> top.add("Not finished: " + problem));
    top.add(
        "Compare all rows before the first load: saltload verify FILE"
            + (trial.slice().equals(Slice.WHOLE) ? "" : " --slice " + trial.slice()));
    return new JobSearch.Result(
        draft.text(
            slicesAre, timestamp, new JobDraft.Comments(top, keyNotes, cellNotes(), sliceNotes())),
        warnings,
        problems.stream().map(Findings::problem).toList(),
        trial.sameShare());
  }

  private static Problem problem(String message) {
    return new Problem(
        ErrorCode.UNEXPLAINED_LAYOUT,
        Printable.text(message),
        "The job file was printed, but it is not finished. Correct it until `verify` accepts it."
            + " Any cell can be computed in source.sql.");
  }

  private List<String> cellNotes() {
    List<String> notes = new ArrayList<>(cells.notes());
    List<String> unused =
        draft.source().columns().stream()
            .filter(column -> !draft.source().isSliceColumn(column))
            .filter(column -> !draft.key().columns().contains(column))
            .filter(
                column ->
                    cells.mappings().stream().noneMatch(m -> m.form().column().equals(column)))
            .map(Column::name)
            .toList();
    if (!unused.isEmpty()) {
      notes.add("Source columns that this job does not store: " + listed(unused) + ".");
    }
    return notes;
  }

  private List<String> sliceNotes() {
    return switch (slicesAre) {
      case SEPARATE -> List.of();
      case EVENTS ->
          List.of(
              "The sampled cells have their times from the data. The latest wins, and no load removes a row.");
      case SNAPSHOTS ->
          List.of(
              "A guess: one slice has most of the sampled rows. A load removes rows that it lacks.",
              "If slices only add and update rows, write `changes`.");
      case CHANGES ->
          List.of(
              "A guess: many sampled rows were not found in the tested slice. A load keeps such rows.",
              "If each slice is the full table, write `snapshots`.");
    };
  }

  static String listed(List<?> items) {
    return Printable.shortened(
        items.stream().map(Object::toString).collect(Collectors.joining(", ")));
  }
}
