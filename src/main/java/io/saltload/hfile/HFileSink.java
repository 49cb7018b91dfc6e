package io.saltload.hfile;

import io.saltload.merge.CellRun;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import io.saltload.staging.Manifest.HFileEntry;
import io.saltload.staging.RunFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Streams a range's cells into one HFile for each family that gets any. */
public final class HFileSink implements RowSink<List<HFileEntry>> {
  private final Configuration conf;
  private final RunFolder run;
  private final List<FamilySettings> families;
  private final String name;
  private final int region;
  private final @Nullable String host;
  private final @Nullable CheckedFile[] files;
  private final List<List<CellRun>> runsOfFamily = new ArrayList<>();

  /** {@code name} is this attempt's alone, so a retry never meets a failed attempt's file. */
  public HFileSink(
      Configuration conf,
      RunFolder run,
      List<FamilySettings> families,
      String name,
      int region,
      @Nullable String host) {
    this.conf = conf;
    this.run = run;
    this.families = families;
    this.name = name;
    this.region = region;
    this.host = host;
    files = new CheckedFile[families.size()];
    families.forEach(family -> runsOfFamily.add(new ArrayList<>()));
  }

  @Override
  public void write(List<MergedRow> rows) throws IOException {
    divide(rows);
    for (int family = 0; family < files.length; family++) {
      List<CellRun> runs = runsOfFamily.get(family);
      if (!runs.isEmpty()) {
        CheckedFile file = files[family];
        (file == null ? open(runs.get(0)) : file).append(runs);
        runs.clear();
      }
    }
  }

  private void divide(List<MergedRow> rows) {
    for (MergedRow row : rows) {
      for (CellRun cells : row.runs()) {
        runsOfFamily.get(cells.familyIndex()).add(cells);
      }
    }
  }

  private CheckedFile open(CellRun first) throws IOException {
    FamilySettings settings = families.get(first.familyIndex());
    Path path = run.hfiles().child(settings.name()).make(conf).file(name);
    CheckedFile file =
        new CheckedFile(
            settings.newFile(conf, path, host, EnvironmentEdgeManager.currentTime()), first);
    files[first.familyIndex()] = file;
    return file;
  }

  @Override
  public List<HFileEntry> finish() throws IOException {
    List<HFileEntry> entries = new ArrayList<>();
    for (int family = 0; family < files.length; family++) {
      CheckedFile file = files[family];
      if (file != null) {
        long bytes = file.finish(name);
        entries.add(new HFileEntry(families.get(family).name(), name, bytes, file.cells(), region));
      }
    }
    return entries;
  }

  @Override
  public void close() {
    IOUtils.closeStreams(files);
  }
}
