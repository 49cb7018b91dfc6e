package io.saltload.problem;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An expected failure. It is shown as its problems, with no stack trace. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final List<Problem> problems;

  public Failure(ErrorCode code, String message, String advice) {
    this(code, message, advice, null);
  }

  public Failure(ErrorCode code, String message, String advice, @Nullable Throwable cause) {
    this(List.of(new Problem(code, message, advice)), cause);
  }

  private Failure(List<Problem> problems, @Nullable Throwable cause) {
    super(
        problems.stream()
            .map(problem -> problem.message() + " " + problem.advice())
            .collect(Collectors.joining("\n")),
        cause);
    this.problems = List.copyOf(problems);
  }

  /** Reports all of the problems together. The first decides the exit status. */
  public static void throwIfAny(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw new Failure(problems, null);
    }
  }

  public List<Problem> problems() {
    return problems;
  }

  public ErrorCode code() {
    return problems.get(0).code();
  }
}
