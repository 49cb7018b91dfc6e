package io.saltload.model;

import io.saltload.command.Eraser;
import io.saltload.command.RunFolders.FileKind;
import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Identity;
import io.saltload.exclusion.RowTest;
import io.saltload.hbase.ListedScan;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowRemoval;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.ListedEntries;
import io.saltload.merge.PriorKey;
import io.saltload.model.MemoryWorkDir.Listed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/** The real scans, tests and Deletes of an erase, on tables and files in memory. */
record MemoryEraser(
    MemoryTable main, Map<String, MemoryReads> indexes, MemoryWorkDir workDir, Fuse fuse)
    implements Eraser {
  @Override
  public Found find(String index, RowTest test, List<ColumnName> columns) throws IOException {
    fuse.before("scan");
    Table table = MemoryScans.of(index == null ? main : indexes.get(index).table());
    List<ListedScan.Stretch> stretches =
        columns.isEmpty()
            ? List.of()
            : Lists.newArrayList(
                new ListedScan(
                    table, new Regions.Region(new byte[0], new byte[0], null), test, columns));
    return new Found() {
      @Override
      public ListedScan.RowCounts counts() {
        return stretches.stream()
            .map(ListedScan.Stretch::counts)
            .reduce(ListedScan.RowCounts.NONE, ListedScan.RowCounts::plus);
      }

      @Override
      public DigestSet wholeRows(Identity identity) {
        return DigestSet.of(
            Iterators.concat(stretches.stream().map(some -> some.wholeRows(identity)).iterator()));
      }

      @Override
      public void listKeys(RunFiles list) throws IOException {
        fuse.before("files");
        MemoryWorkDir.Folder folder = new MemoryWorkDir.Folder();
        folder.columns = List.of();
        folder.parts.remove(FileKind.SAVED_ROWS);
        List<Listed> keys = folder.parts.get(FileKind.KEY_LISTS);
        for (ListedScan.Stretch some : stretches) {
          some.wholeRows(null)
              .forEachRemaining(key -> keys.add(new Listed(list.slice(), key, new byte[0])));
        }
        workDir.folders.put(list.folder(), folder);
      }

      @Override
      public void remove(RowRemoval removal, LedgerAccess lease) throws IOException {
        long now = lease.reserve(0, 1);
        for (ListedScan.Stretch some : stretches) {
          for (ListedScan.Hit hit : some.hits()) {
            fuse.before("row");
            removal.remove(table, List.of(hit), now, lease::now);
          }
        }
      }
    };
  }

  @Override
  public DigestSet listedAmong(List<RunFiles> lists, RowTest test) throws IOException {
    return keysIn(lists, test::isListed);
  }

  @Override
  public DigestSet absentAmong(List<RunFiles> lists, List<ColumnName> columns) throws IOException {
    fuse.before("scan");
    return keysIn(lists, key -> main.versions(Bytes.toString(key)).isEmpty());
  }

  private DigestSet keysIn(List<RunFiles> lists, Predicate<byte[]> wanted) throws IOException {
    List<byte[]> keys = new ArrayList<>();
    for (RunFiles list : lists) {
      workDir
          .read(list, FileKind.KEY_LISTS, 0)
          .map(PriorKey::key)
          .filter(wanted)
          .forEach(keys::add);
    }
    return DigestSet.of(keys.iterator());
  }

  @Override
  public Map<String, Contents> inspect(Collection<String> folders, Tests tests) throws IOException {
    Map<String, Contents> found = new TreeMap<>();
    for (String folder : folders) {
      found.put(folder, clean(folder, new MemoryWorkDir.Folder(), tests));
    }
    return found;
  }

  @Override
  public Map<String, Contents> copy(Map<String, String> folders, Tests tests) throws IOException {
    Map<String, Contents> found = new TreeMap<>();
    for (Map.Entry<String, String> folder : folders.entrySet()) {
      MemoryWorkDir.Folder copy = new MemoryWorkDir.Folder();
      found.put(folder.getKey(), clean(folder.getKey(), copy, tests));
      workDir.folders.put(folder.getValue(), copy);
    }
    return found;
  }

  private Contents clean(String name, MemoryWorkDir.Folder copy, Tests tests) throws IOException {
    fuse.before("files");
    MemoryWorkDir.Folder folder = workDir.folders.get(name);
    if (folder == null) {
      return Contents.CLEAN;
    } else if (!Collections.disjoint(folder.damaged, folder.parts.keySet())) {
      return Contents.damaged("it is damaged");
    }
    copy.slices = folder.slices;
    copy.columns = folder.columns;
    copy.mappedColumns = folder.mappedColumns;
    copy.indexes = folder.indexes;
    copy.parts.keySet().retainAll(folder.parts.keySet());
    ListedEntries entries = tests.ofFolder(folder.columns, folder.indexes);
    List<RowTest.Verdict> verdicts = new ArrayList<>();
    folder.parts.forEach(
        (part, all) -> {
          for (Listed one : all) {
            PriorKey entry = new PriorKey(0, one.key(), one.bytes());
            if (part == FileKind.SAVED_ROWS) {
              verdicts.add(entries.ofSavedRow(entry));
            } else {
              verdicts.add(
                  tests.dropsKeysOf(name, one.slice())
                      ? RowTest.Verdict.LISTED
                      : entries.ofKey(entry));
            }
            if (Iterables.getLast(verdicts) != RowTest.Verdict.LISTED) {
              copy.parts.get(part).add(one);
            }
          }
        });
    return new Contents(
        Collections.frequency(verdicts, RowTest.Verdict.LISTED),
        Collections.frequency(verdicts, RowTest.Verdict.UNKNOWN),
        !entries.canTell(),
        "");
  }
}
