package io.saltload.merge;

import io.saltload.exclusion.ListedRows;
import io.saltload.job.BoundJob;
import io.saltload.job.Slice;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a map task needs to turn the source's rows into records. {@code now} is HBase's time.
 */
public record SourceEncoding(
    BoundJob job,
    ZoneId zone,
    List<Slice> slices,
    int maxCellBytes,
    long now,
    @Nullable ListedRows listed)
    implements Serializable {}
