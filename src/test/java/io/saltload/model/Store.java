package io.saltload.model;

import java.util.SortedMap;

/** An HBase table, as people and stock clients deal with it. */
public interface Store {
  /** Every visible cell, under "KEY FAMILY:QUALIFIER". */
  SortedMap<String, World.Stored> table();

  void truncate();

  void takeSnapshot();

  void restoreSnapshot();
}
