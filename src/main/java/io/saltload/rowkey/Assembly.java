package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.JavaValues;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fields compiled for one slice. All that is the same for every row is worked out once and merged,
 * which leaves a run of constant bytes and one value for each step.
 */
final class Assembly {
  private final Step[] steps;
  private final Step[] guardedSteps;
  private final byte[] trail;
  private final byte[] separator;
  private final @Nullable SaltOfRest saltOfRest;

  private static final class Step {
    final byte[] lead;
    final KeyField.Writer writer;

    /** The column to blame if the value runs into the separator; null if it may. */
    final @Nullable String guarded;

    int start;
    int end;

    Step(byte[] lead, KeyField.Writer writer, @Nullable String guarded) {
      this.lead = lead;
      this.writer = writer;
      this.guarded = guarded;
    }
  }

  private record SaltOfRest(Step step, RestOfKeySalt salt) {}

  Assembly(List<KeyField> fields, byte[] separator, LocalDateTime slice) {
    this.separator = separator;
    List<Step> compiled = new ArrayList<>();
    SaltOfRest pending = null;
    ByteSink constant = new ByteSink();
    for (int i = 0; i < fields.size(); i++) {
      KeyField field = fields.get(i);
      constant.put(field.prefix());
      KeyField.Writer writer = field.writer(slice);
      if (field.isSaltOfRest() || !field.columnsRead(fields).isEmpty()) {
        Step step = new Step(constant.copyFrom(0), writer, guarded(field));
        compiled.add(step);
        constant.truncate(0);
        if (field.isSaltOfRest()) {
          pending = new SaltOfRest(step, new RestOfKeySalt(fields, i));
        }
      } else {
        writer.write(JavaValues.of(), constant);
      }
      constant.put(field.suffixAndSeparator());
    }
    steps = compiled.toArray(Step[]::new);
    guardedSteps = compiled.stream().filter(step -> step.guarded != null).toArray(Step[]::new);
    trail = constant.copyFrom(0);
    saltOfRest = pending;
  }

  /** Replaces what {@code out} holds with the row's bytes. */
  void write(Values row, ByteSink out) {
    out.truncate(0);
    for (Step step : steps) {
      out.put(step.lead);
      step.start = out.length();
      step.writer.write(row, out);
      step.end = out.length();
    }
    out.put(trail);
    if (saltOfRest != null) {
      fillSalt(saltOfRest, out);
    }
    for (Step step : guardedSteps) {
      if (touchesSeparator(step, out)) {
        throw new UnfitValue(
            Objects.requireNonNull(step.guarded),
            "contains the key's separator, or forms it with a neighbour");
      }
    }
  }

  /**
   * Does what {@link #write} does, for a salt's input. That is a method of its own if it can be:
   * one that reached itself through a salt would take Java several times as long to compile.
   */
  KeyField.Writer inputWriter() {
    return saltOfRest == null && guardedSteps.length == 0 ? this::join : this::write;
  }

  private void join(Values row, ByteSink out) {
    out.truncate(0);
    for (Step step : steps) {
      out.put(step.lead);
      step.writer.write(row, out);
    }
    out.put(trail);
  }

  private void fillSalt(SaltOfRest pending, ByteSink key) {
    int growth = pending.salt().fill(key, pending.step().start, pending.step().end);
    if (growth > 0) {
      pending.step().end += growth;
      for (int i = steps.length - 1; steps[i] != pending.step(); i--) {
        steps[i].start += growth;
        steps[i].end += growth;
      }
    }
  }

  /** Appends where each value that was last written ends. */
  void appendEnds(ByteSink out) {
    for (Step step : steps) {
      out.putBits(step.end, 2);
    }
  }

  private boolean touchesSeparator(Step step, ByteSink key) {
    int reach = separator.length - 1;
    int from = Math.max(step.start - reach, 0);
    int to = Math.min(step.end + reach, key.length());
    return step.end > step.start && Bytes.indexOf(key.array(), from, to, separator) >= 0;
  }

  private @Nullable String guarded(KeyField field) {
    return separator.length > 0 && field.excludesSeparator() ? field.part().label() : null;
  }
}
