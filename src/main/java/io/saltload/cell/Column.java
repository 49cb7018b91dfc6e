package io.saltload.cell;

import java.io.Serializable;

/** A source column, or a field of a nested type. */
public record Column(String name, ColumnType type) implements Serializable {}
