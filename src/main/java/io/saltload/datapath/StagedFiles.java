package io.saltload.datapath;

import io.saltload.hbase.FutureCells;
import io.saltload.hbase.Regions;
import io.saltload.job.Slice;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.Tallies;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.staging.DamagedFile;
import io.saltload.staging.Manifest;
import io.saltload.staging.RunFolder;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** What the tasks of a batch wrote to the work directory. */
record StagedFiles(
    MergeSpec spec,
    RunFolder run,
    Regions regions,
    FutureCells future,
    Tallies tallies,
    List<StagedRange> ranges) {

  List<Manifest.HFileEntry> hfiles() {
    return ranges.stream().flatMap(range -> range.hfiles().stream()).toList();
  }

  /** Writes the manifest, once the files are known to be what the tasks saw. */
  void seal(Configuration conf) throws IOException {
    Manifest manifest =
        new Manifest(
            spec.slices().stream().map(Slice::toString).toList(),
            spec.firstTimestamp(),
            spec.columns(),
            spec.columns().size(),
            spec.indexes(),
            hfiles(),
            ranges.stream().map(StagedRange::keyList).toList(),
            ranges.stream().flatMap(range -> range.savedRows().stream()).toList());
    try {
      manifest.checkHFiles(conf, run);
      Manifest.check(conf, run.keyLists(), manifest.keyLists());
      Manifest.check(conf, run.savedRows(), manifest.savedRows());
    } catch (DamagedFile e) {
      throw new Failure(
          ErrorCode.STAGED_FILE_DAMAGED,
          e.getMessage() + ".",
          "Make sure that nothing else cleans work_dir, and run the same command again.",
          e);
    }
    manifest.write(conf, run);
  }
}
