package io.saltload.rowkey;

import org.jspecify.annotations.Nullable;

/**
 * One part as it lies in a key.
 *
 * @param bytes with the part's prefix and suffix, and without the separator
 * @param value a column's value as {@link io.saltload.cell.JavaValues} holds it, and null where
 *     {@code if_null} is no value of its type. Formatted times, salts and constants are their text
 */
public record Segment(String label, BoundPart.Role role, byte[] bytes, @Nullable Object value) {}
