package io.saltload.problem;

/** Every failure by name. Names appear in reports and in the troubleshooting page. */
public enum ErrorCode {
  BUG(ExitStatus.BUG),

  BAD_ARGUMENT(ExitStatus.INVALID),
  BAD_JOB_FILE(ExitStatus.INVALID),
  UNKNOWN_COLUMN(ExitStatus.INVALID),
  UNFIT_TYPE(ExitStatus.INVALID),
  BAD_SOURCE(ExitStatus.INVALID),
  UNREADABLE_SOURCE(ExitStatus.INVALID),
  KEY_SPELLING(ExitStatus.INVALID),
  NO_HBASE_CONFIG(ExitStatus.INVALID),
  NO_CREDENTIALS(ExitStatus.INVALID),
  ACCESS_DENIED(ExitStatus.INVALID),
  NO_TABLE(ExitStatus.INVALID),
  NO_FAMILY(ExitStatus.INVALID),
  TABLE_DISABLED(ExitStatus.INVALID),
  UNFIT_FAMILY(ExitStatus.INVALID),
  CELL_TAGS(ExitStatus.INVALID),
  REPLICATED_FAMILY(ExitStatus.INVALID),
  PHOENIX_MISMATCH(ExitStatus.INVALID),
  BAD_WORK_DIR(ExitStatus.INVALID),
  LAYOUT_CHANGED(ExitStatus.INVALID),
  KEY_LIST_LOST(ExitStatus.INVALID),
  LOAD_LOST(ExitStatus.INVALID),
  UNKNOWN_ROWS(ExitStatus.INVALID),
  OTHER_JOB(ExitStatus.INVALID),
  UNFINISHED(ExitStatus.INVALID),
  VARS_CHANGED(ExitStatus.INVALID),
  SLICE_RETIRED(ExitStatus.INVALID),
  CANNOT_ADOPT(ExitStatus.INVALID),
  CANNOT_UNDO(ExitStatus.INVALID),
  TABLE_READ_ONLY(ExitStatus.INVALID),
  CELL_TOO_LARGE(ExitStatus.INVALID),
  OUT_OF_MEMORY(ExitStatus.INVALID),
  NEWER_FORMAT(ExitStatus.INVALID),
  UNSUPPORTED_VERSION(ExitStatus.INVALID),
  MISSING_CLASS(ExitStatus.INVALID),
  UNEXPLAINED_LAYOUT(ExitStatus.INVALID),

  REJECTED_ROWS(ExitStatus.REFUSED),
  DUPLICATE_KEYS(ExitStatus.REFUSED),
  AMBIGUOUS_KEYS(ExitStatus.REFUSED),
  SLICES_OVERLAP(ExitStatus.REFUSED),
  TOO_FEW_ROWS(ExitStatus.REFUSED),
  SHRUNK(ExitStatus.REFUSED),
  TOO_MANY_NULLS(ExitStatus.REFUSED),
  TOO_MANY_CHANGES(ExitStatus.REFUSED),
  OLDER_SLICE(ExitStatus.REFUSED),
  DROPPED_KEYS(ExitStatus.REFUSED),
  WITHDRAWN(ExitStatus.REFUSED),
  DIFFERENCES(ExitStatus.REFUSED),
  NEEDS_ATTENTION(ExitStatus.REFUSED),
  BAD_SOURCE_DATA(ExitStatus.REFUSED),
  EXTRA_DIGITS(ExitStatus.REFUSED),

  NO_PARTITION(ExitStatus.NOT_READY),
  SOURCE_GONE(ExitStatus.NOT_READY),
  EARLIER_SLICE_MISSING(ExitStatus.NOT_READY),

  LEASE_HELD(ExitStatus.BUSY),
  LEASE_LOST(ExitStatus.BUSY),

  CLUSTER_FAILED(ExitStatus.FAILED),
  SOURCE_CHANGED(ExitStatus.FAILED),
  STAGED_FILE_DAMAGED(ExitStatus.FAILED),
  REGIONS_CROWDED(ExitStatus.FAILED),
  HBASE_UNREACHABLE(ExitStatus.FAILED),
  TABLE_CHANGED(ExitStatus.FAILED),
  WRITE_FAILED(ExitStatus.FAILED),
  STOPPED(ExitStatus.FAILED),

  LOAD_INTERRUPTED(ExitStatus.PARTLY_LOADED),
  READ_BACK_FAILED(ExitStatus.PARTLY_LOADED);

  private final ExitStatus exitStatus;

  ErrorCode(ExitStatus exitStatus) {
    this.exitStatus = exitStatus;
  }

  public ExitStatus exitStatus() {
    return exitStatus;
  }
}
