package io.saltload.source.hive;

import static io.saltload.source.Plans.list;

import io.saltload.source.Plans;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * What a site's extensions, such as Ranger's, add to a query while it is analysed: masks and row
 * filters.
 */
final class AddedRules {
  private static final String KNOWN = "(org\\.apache\\.(spark|iceberg)|io\\.delta)\\..*";

  private AddedRules() {}

  /**
   * Everything that the query computes, since nothing tells whose it is. Without such an extension
   * it is nothing, so that a new release of Spark, which may spell it otherwise, makes no slice
   * stale.
   */
  static List<String> of(SparkSession session, LogicalPlan analyzed) {
    Analyzer analyzer = session.sessionState().analyzer();
    if (Stream.concat(
            list(analyzer.extendedResolutionRules()).stream(),
            list(analyzer.postHocResolutionRules()).stream())
        .allMatch(rule -> rule.getClass().getName().matches(KNOWN))) {
      return List.of();
    }
    return Plans.nodes(analyzed).stream()
        .flatMap(
            node ->
                list(node.expressions()).stream()
                    .filter(value -> node instanceof Filter || !passesOn(value)))
        .map(Expression::sql)
        .toList();
  }

  /** Such columns are left out, so that one added to a table makes no slice stale. */
  private static boolean passesOn(Expression value) {
    return value instanceof Alias alias
        ? alias.child() instanceof Attribute column && column.name().equals(alias.name())
        : value instanceof Attribute;
  }
}
