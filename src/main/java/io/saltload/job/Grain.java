package io.saltload.job;

/** How much of its source a job loads at a time. */
public enum Grain {
  HOURLY,
  DAILY,
  WHOLE
}
