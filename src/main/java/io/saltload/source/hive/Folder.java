package io.saltload.source.hive;

import io.saltload.source.file.Storage;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * The location of a partition, or of a table that has none.
 *
 * @param values a text that has the partition's values as they are stored
 * @param storage null if the table is Spark's own and only Spark's reader knows its format
 */
record Folder(Path path, InternalRow partition, String values, @Nullable Storage storage) {}
