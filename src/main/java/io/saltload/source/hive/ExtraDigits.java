package io.saltload.source.hive;

import static io.saltload.source.Plans.list;
import static io.saltload.source.Plans.seq;

import io.saltload.cell.Column;
import io.saltload.job.Job;
import io.saltload.source.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The three digits that Hive's timestamps have beyond Spark's. They travel beside their column: a
 * query asks for them with a function, which is moved down to the scan of the files.
 */
final class ExtraDigits {
  private static final String FUNCTION = "saltload_extra_digits";
  private static final String COLUMN = "extra digits of ";

  private ExtraDigits() {}

  static void register(SparkSession session) {
    UDF1<Object, Integer> none = time -> 0;
    session.udf().register(FUNCTION, none, DataTypes.IntegerType);
  }

  /** One for each timestamp among {@code columns}. A key gets none unless the job says so. */
  static Stream<org.apache.spark.sql.Column> columns(Job job, List<Column> columns) {
    int digits = job.source().timestampDigits();
    return IntStream.range(0, columns.size())
        .filter(at -> columns.get(at).type().isTimestamp())
        .mapToObj(
            at -> {
              String name = columns.get(at).name();
              return digits == 9 || (digits == 0 && !job.keysShowEveryDigitOf(name))
                  ? functions.callUDF(FUNCTION, Plans.column(name)).as(COLUMN + at)
                  : functions.lit(0);
            });
  }

  /** The results of a query that come with their digits. */
  static Set<ExprId> keptBy(LogicalPlan query) {
    List<Attribute> output = List.copyOf(list(query.output()));
    return output.stream()
        .filter(column -> column.name().matches(COLUMN + "\\d+"))
        .map(
            column ->
                output.get(Integer.parseInt(column.name().substring(COLUMN.length()))).exprId())
        .collect(Collectors.toSet());
  }

  /** The column whose digits an item of a projection asks for. */
  static Optional<Attribute> askedBy(Object item) {
    return isCall(item) && ((Alias) item).child().children().head() instanceof Attribute column
        ? Optional.of(column)
        : Optional.empty();
  }

  private static boolean isCall(Object item) {
    return item instanceof Alias alias
        && alias.child() instanceof ScalaUDF call
        && call.udfName().contains(FUNCTION);
  }

  /** With each call as near to its table as the column passes unchanged. */
  static LogicalPlan movedDown(LogicalPlan plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof Project project && ScanSite.at(node).isEmpty()
                ? Optional.of(movedDown(project))
                : Optional.empty());
  }

  private static LogicalPlan movedDown(Project project) {
    LogicalPlan child = project.child();
    List<NamedExpression> items = new ArrayList<>();
    for (NamedExpression item : list(project.projectList())) {
      LogicalPlan sofar = child;
      Optional<LogicalPlan> lower =
          askedBy(item).flatMap(column -> giving(sofar, (Alias) item, column));
      child = lower.orElse(child);
      items.add(lower.isPresent() ? item.toAttribute() : item);
    }
    return child == project.child() ? project : new Project(seq(items), child);
  }

  /** The node with {@code call} among its results. */
  private static Optional<LogicalPlan> giving(LogicalPlan node, Alias call, Attribute column) {
    int at = list(node.output()).stream().map(Attribute::exprId).toList().indexOf(column.exprId());
    if (node instanceof Project project) {
      NamedExpression item = project.projectList().apply(at);
      Expression origin = item instanceof Alias alias ? alias.child() : (Expression) item;
      return origin instanceof Attribute
          ? Optional.of(
              with(
                  list(project.projectList()),
                  on(origin, call, call.toAttribute()),
                  project.child()))
          : Optional.empty();
    }
    List<LogicalPlan> children = new ArrayList<>();
    for (LogicalPlan child : list(node.children())) {
      List<NamedExpression> output = List.copyOf(list(child.output()));
      if (node instanceof Union) {
        Attribute name = children.isEmpty() ? call.toAttribute() : call.toAttribute().newInstance();
        children.add(with(output, on((Expression) output.get(at), call, name), child));
      } else {
        children.add(child.outputSet().contains(column) ? with(output, call, child) : child);
      }
    }
    boolean passes =
        node instanceof Union
            || node instanceof Join
            || node instanceof Filter
            || node instanceof Window
            || node.nodeName().equals("WindowGroupLimit");
    return passes && !children.equals(list(node.children()))
        ? Optional.of(node.withNewChildren(seq(children)))
        : Optional.empty();
  }

  private static Alias on(Expression value, Alias call, Attribute name) {
    return Plans.alias(call.child().withNewChildren(seq(List.of(value))), name);
  }

  private static LogicalPlan with(List<NamedExpression> items, Alias more, LogicalPlan child) {
    return new Project(seq(Stream.concat(items.stream(), Stream.of(more)).toList()), child);
  }

  /** With the calls in a projection replaced. */
  static LogicalPlan answering(LogicalPlan node, Function<Alias, NamedExpression> answer) {
    return node instanceof Project project
            && list(project.projectList()).stream().anyMatch(ExtraDigits::isCall)
        ? new Project(
            seq(
                list(project.projectList()).stream()
                    .map(item -> isCall(item) ? answer.apply((Alias) item) : item)
                    .toList()),
            project.child())
        : node;
  }
}
