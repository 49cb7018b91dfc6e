/**
 * Builds a job's row keys and scan ranges in an application, from the job file that loads the
 * table. Start at {@link io.saltload.api.RowKeys}. Nothing here needs Spark, Hadoop or HBase.
 */
package io.saltload.api;
