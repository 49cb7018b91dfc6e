package io.saltload.ledger;

import io.saltload.cell.Column;
import io.saltload.job.BoundJob;
import io.saltload.job.Grain;
import io.saltload.job.Job;
import io.saltload.job.Target;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of a job's definition, as of its last load.
 *
 * @param layout a digest of the key and the kind of slices. Entries mean nothing under another
 * @param schema the source's columns that the job reads
 * @param formerColumns those that it wrote under earlier mappings, each with the time until which
 *     its cells are the job's
 * @param indexes the tables that its last write kept as indexes, each with the timestamp of the
 *     first write since which all have
 * @param dropsTags whether a person has accepted that its cells have no TTLs, labels or ACLs
 * @param lifeMillis of each family that had a TTL, for users who may not see the table's settings
 */
public record JobRecord(
    String layout,
    Grain grain,
    Target.SlicesAre slicesAre,
    List<Column> schema,
    Claim claim,
    Map<ColumnName, Long> formerColumns,
    Map<String, String> vars,
    Map<String, Long> indexes,
    boolean dropsTags,
    Map<String, Long> lifeMillis) {

  public static String layoutOf(Job job, BoundJob bound) {
    return layoutOf(bound, job.source().grain(), job.target().slicesAre());
  }

  private static String layoutOf(BoundJob bound, Grain grain, Target.SlicesAre kind) {
    return DigestUtils.sha256Hex(
            String.join(" ", bound.key().fingerprint(), grain.name(), kind.name()))
        .substring(0, 32);
  }

  /** Whether that job gives a row the same key as this one does. */
  public boolean hasKeyOf(BoundJob other) {
    return layout.equals(layoutOf(other, grain, slicesAre));
  }

  /** This definition, as it takes the place of {@code earlier} at that time. */
  public JobRecord after(@Nullable JobRecord earlier, long now) {
    if (earlier == null) {
      return this;
    }
    Map<ColumnName, Long> former = new LinkedHashMap<>(formerColumns);
    earlier.formerColumns.forEach((column, until) -> former.merge(column, until, Math::max));
    // An inherited claim on a whole family may be a guess, which must not take others' cells.
    earlier
        .columns()
        .forEach(c -> former.put(c, earlier.claim.inherited() && c.qualifier() == null ? 0 : now));
    columns().forEach(former::remove);
    return new JobRecord(
        layout,
        grain,
        slicesAre,
        schema,
        claim.after(earlier.claim),
        former,
        vars,
        earlier.indexes,
        dropsTags || earlier.dropsTags,
        earlier.lifeMillis);
  }

  public JobRecord sharing(Collection<String> jobs) {
    return new JobRecord(
        layout,
        grain,
        slicesAre,
        schema,
        claim.sharing(jobs),
        formerColumns,
        vars,
        indexes,
        dropsTags,
        lifeMillis);
  }

  public JobRecord withIndexes(Map<String, Long> others) {
    return new JobRecord(
        layout,
        grain,
        slicesAre,
        schema,
        claim,
        formerColumns,
        vars,
        others,
        dropsTags,
        lifeMillis);
  }

  public JobRecord droppingTags(boolean accepted) {
    return new JobRecord(
        layout,
        grain,
        slicesAre,
        schema,
        claim,
        formerColumns,
        vars,
        indexes,
        dropsTags || accepted,
        lifeMillis);
  }

  public JobRecord lasting(Lifetimes lifetimes) {
    Map<String, Long> limited = new TreeMap<>();
    lifetimes.families().stream()
        .filter(family -> family.lifeMillis() != Lifetimes.FOREVER)
        .forEach(family -> limited.put(family.name(), family.lifeMillis()));
    return new JobRecord(
        layout, grain, slicesAre, schema, claim, formerColumns, vars, indexes, dropsTags, limited);
  }

  public List<ColumnName> columns() {
    return claim.columns();
  }

  /** Every column that may have a cell of the job. */
  public List<ColumnName> allColumns() {
    return Stream.concat(columns().stream(), formerColumns.keySet().stream()).toList();
  }
}
