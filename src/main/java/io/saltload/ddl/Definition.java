package io.saltload.ddl;

import java.util.List;

/**
 * What a reader needs in order to see a job's table.
 *
 * @param text ready to paste into the reader
 * @param notes what the reader will not see, or will see differently from the source
 */
public record Definition(String text, List<String> notes) {}
