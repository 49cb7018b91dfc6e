package io.saltload.source.hive;

import static io.saltload.source.Plans.list;
import static io.saltload.source.Plans.seq;

import io.saltload.source.Plans;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases$;
import org.apache.spark.sql.catalyst.analysis.EliminateView$;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.runtime.BoxedUnit;

/** Acts on queries as an access-control plugin does: it hides views in leaves, masks and denies. */
public final class SiteExtension {
  /** The tables whose column v is masked, each with the letter that stands for it. */
  public final Map<String, String> masks = new HashMap<>();

  /** The tables that show only the rows in which their last data column, a BOOLEAN, is true. */
  public final Set<String> filtered = new HashSet<>();

  /** What is thrown when a query reads a table. */
  public final Map<String, Supplier<Exception>> denials = new HashMap<>();

  private static final TreeNodeTag<Boolean> DONE = new TreeNodeTag<>("site");

  /** A view whose tables only its owner has to be allowed to read. */
  public static final class WrappedView extends LogicalPlan {
    private final LogicalPlan view;

    public WrappedView(LogicalPlan view) {
      this.view = view;
    }

    @Override
    public scala.collection.immutable.List<Attribute> output() {
      return view.output().toList();
    }

    @Override
    public scala.collection.immutable.List<LogicalPlan> children() {
      return seq(List.of());
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // Java cannot spell Scala's covariant result.
    public scala.collection.immutable.List innerChildren() {
      return seq(List.of(view));
    }

    @Override
    public Object productElement(int position) {
      return view;
    }

    @Override
    public int productArity() {
      return 1;
    }

    @Override
    public boolean canEqual(Object other) {
      return other instanceof WrappedView;
    }

    /** For Scala 2.12. */
    public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> none) {
      return this;
    }

    /** For Scala 2.13. */
    public LogicalPlan withNewChildrenInternal(
        scala.collection.immutable.IndexedSeq<LogicalPlan> none) {
      return this;
    }
  }

  public BoxedUnit install(SparkSessionExtensions extensions) {
    extensions.injectPostHocResolutionRule(session -> rule(this::guard));
    extensions.injectOptimizerRule(
        session ->
            rule(
                node ->
                    node instanceof WrappedView wrapped
                        ? EliminateSubqueryAliases$.MODULE$.apply(
                            EliminateView$.MODULE$.apply(wrapped.view))
                        : check(node)));
    return BoxedUnit.UNIT;
  }

  private LogicalPlan guard(LogicalPlan node) {
    boolean isView = node instanceof View view && !view.isTempView();
    String mask = masks.get(tableOf(node));
    boolean isFiltered = filtered.contains(tableOf(node));
    if (node.getTagValue(DONE).isDefined() || (!isView && mask == null && !isFiltered)) {
      return node;
    }
    node.setTagValue(DONE, true);
    if (isFiltered) {
      return new Filter(((HiveTableRelation) node).dataCols().last(), node);
    }
    return isView
        ? new WrappedView(node)
        : new Project(
            seq(
                list(node.output()).stream()
                    .<NamedExpression>map(
                        it ->
                            it.name().equals("v")
                                ? Plans.alias(Literal.create(mask, it.dataType()), it.newInstance())
                                : it)
                    .toList()),
            node);
  }

  private LogicalPlan check(LogicalPlan node) {
    Supplier<Exception> denial = denials.get(tableOf(node));
    return denial == null ? node : ExceptionUtils.rethrow(denial.get());
  }

  private static String tableOf(LogicalPlan node) {
    if (node instanceof HiveTableRelation hive) {
      return hive.tableMeta().identifier().table();
    }
    return node instanceof LogicalRelation relation && relation.catalogTable().isDefined()
        ? relation.catalogTable().get().identifier().table()
        : "";
  }

  private static Rule<LogicalPlan> rule(UnaryOperator<LogicalPlan> change) {
    return new Rule<>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        return change.apply(plan.mapChildren(this::apply));
      }
    };
  }
}
