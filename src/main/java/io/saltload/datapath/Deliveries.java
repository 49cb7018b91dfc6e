package io.saltload.datapath;

import io.saltload.command.DataPath;
import io.saltload.merge.Tallies;
import java.io.IOException;
import java.util.List;

/**
 * Takes each step in all of a batch's tables. The main table comes first, so that a new index row
 * never points to a row that is not there yet.
 */
record Deliveries(List<Delivery> tables) implements DataPath.StagedBatch {
  @Override
  public Tallies tallies() {
    return tables.get(0).tallies();
  }

  @Override
  public void seal() throws IOException {
    for (Delivery table : tables) {
      table.seal();
    }
  }

  @Override
  public void prepareTable() throws IOException {
    for (Delivery table : tables) {
      table.prepareTable();
    }
  }

  @Override
  public boolean goesByPuts() {
    return tables.get(0).goesByPuts();
  }

  @Override
  public void deliver() throws IOException {
    for (Delivery table : tables) {
      table.deliver();
    }
  }

  @Override
  public void readBack() throws IOException {
    for (Delivery table : tables) {
      table.readBack();
    }
  }
}
