package io.saltload.shuffle;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Records in {@link PackedRecord#ORDER}. */
public interface RecordSource {
  /** Null after the last. A record's bytes stay as they are. */
  @Nullable PackedRecord next() throws IOException;
}
