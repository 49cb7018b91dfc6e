package io.saltload.infer;

import io.saltload.infer.Piece.Kind;
import io.saltload.rowkey.BucketSalt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits keys from left to right into values, constants and gaps that may be salts. It is a search
 * for the cheapest path, in which a step also pays for each pair that does not fit it, because some
 * pairs are wrong.
 */
final class KeySplitter {
  private static final int MAX_NODES = 6000;
  private static final int MAX_GAP = 64;
  private static final int MAX_BUCKET_DIGITS = 5;
  private static final double MIN_SHARE = 0.55;
  private static final double LOST_PAIR = 12;
  private static final double GAP = 20;
  private static final int SHORT = 6;

  private static final List<IntPredicate> ALPHABETS =
      List.of(
          c -> ByteStrings.isDigit(c) || (c >= 'a' && c <= 'f'),
          c -> ByteStrings.isDigit(c) || (c >= 'A' && c <= 'F'));

  /**
   * Pieces that make up the keys of the pairs that {@code fitting} numbers.
   *
   * @param doubtful whether one of its constants is more likely the commonest value of something
   */
  record Split(List<Piece> pieces, int[] fitting, double cost, boolean doubtful) {}

  /**
   * The state after some steps. After a gap of variable width, a pair can be at several places.
   *
   * @param piece null for a gap,
   * @param gapWidth the bytes of a gap; negative for one of up to that many digits
   * @param starts for each pair, the first place in its key where it can be
   * @param offsets for each pair, a bit for each distance from there; 0 if the pair is lost
   * @param excused how many of the lost pairs have a NULL, for which an if_null may be found later
   * @param gaps where the gaps so far lie
   */
  private record Node(
      @Nullable Node parent,
      @Nullable Piece piece,
      int gapWidth,
      int[] starts,
      int[] offsets,
      int excused,
      List<Integer> gaps,
      double cost) {

    IntStream fitting() {
      return IntStream.range(0, offsets.length).filter(pair -> offsets[pair] != 0);
    }

    boolean follows(Kind kind) {
      return piece == null ? kind == Kind.GAP && parent != null : piece.is(kind);
    }

    boolean isDoubtful() {
      return anyStep(
          step ->
              step.follows(Kind.CONSTANT)
                  && step.parent() != null
                  && step.fitting().count() < 0.9 * step.parent().fitting().count());
    }

    boolean anyStep(Predicate<Node> test) {
      return parent != null && (test.test(this) || parent.anyStep(test));
    }
  }

  private final List<String> keys;
  private final List<Piece> pieces;
  private final List<Boolean> vary;
  private final PriorityQueue<Node> queue =
      new PriorityQueue<>(Comparator.comparingDouble(Node::cost));
  private Node furthest;

  KeySplitter(List<String> keys, List<Piece> pieces) {
    this.keys = keys;
    this.pieces = pieces;
    this.vary = pieces.stream().map(Piece::varies).toList();
    this.furthest = start();
  }

  private Node start() {
    int[] offsets = new int[keys.size()];
    Arrays.fill(offsets, 1);
    return new Node(null, null, 0, new int[keys.size()], offsets, 0, List.of(), 0);
  }

  /** The cheapest split for each way to place exactly this many gaps. */
  List<Split> splits(int gaps) {
    List<Split> splits = new ArrayList<>();
    Set<List<Integer>> finished = new HashSet<>();
    Set<List<Object>> seen = new HashSet<>();
    queue.clear();
    queue.add(start());
    while (!queue.isEmpty() && seen.size() < MAX_NODES) {
      Node node = queue.remove();
      boolean ended = node.fitting().allMatch(pair -> endOffset(node, pair) >= 0);
      if (ended && node.gaps().size() == gaps && finished.add(node.gaps())) {
        splits.add(split(node));
      }
      if (!ended && seen.add(identity(node))) {
        if (gaps < 2 && explained(node) > explained(furthest) && !node.isDoubtful()) {
          furthest = node;
        }
        addEnd(node);
        addValues(node);
        addConstants(node);
        if (node.gaps().size() < gaps && !node.follows(Kind.GAP)) {
          addGaps(node);
        }
      }
    }
    return splits;
  }

  /** The key of one pair and how many of its bytes the best unfinished split explains. */
  record DeadEnd(String key, int explained) {}

  DeadEnd deadEnd() {
    Node node = furthest;
    // Constant bytes at the start of a word are more likely the start of the unknown value.
    while (node.parent() != null
        && node.piece() != null
        && node.follows(Kind.CONSTANT)
        && ByteStrings.isWordByte(node.piece().text().charAt(0))) {
      node = node.parent();
    }
    int pair = furthest.fitting().findFirst().orElseThrow();
    return new DeadEnd(
        keys.get(pair), node.starts()[pair] + Integer.numberOfTrailingZeros(node.offsets()[pair]));
  }

  /** A gap explains nothing, and is worth having only if a value follows it. */
  private static int explained(Node node) {
    if (node.parent() == null) {
      return 0;
    }
    return explained(node.parent()) + (node.piece() == null ? -3 : node.piece().text().length());
  }

  private static List<Object> identity(Node node) {
    return List.of(
        Arrays.hashCode(node.starts()),
        Arrays.hashCode(node.offsets()),
        node.gaps(),
        node.follows(Kind.CONSTANT));
  }

  /** The distance at which the pair is at the end of its key, or -1. */
  private int endOffset(Node node, int pair) {
    int left = keys.get(pair).length() - node.starts()[pair];
    return left >= 0 && left < MAX_BUCKET_DIGITS && (node.offsets()[pair] >> left & 1) == 1
        ? left
        : -1;
  }

  /** The same node without the pairs whose keys go on. */
  private void addEnd(Node node) {
    int[] offsets = new int[keys.size()];
    node.fitting()
        .filter(pair -> endOffset(node, pair) >= 0)
        .forEach(pair -> offsets[pair] = node.offsets()[pair]);
    offer(
        node,
        new Node(
            node.parent(),
            node.piece(),
            node.gapWidth(),
            node.starts(),
            offsets,
            node.excused(),
            node.gaps(),
            node.cost()));
  }

  private void addValues(Node node) {
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      if (vary.get(i) || piece.text().length() >= SHORT) {
        advance(node, piece, piece.cost());
      } else if (isOwnWord(node, piece)) {
        advance(node, piece, piece.cost() / 100);
      }
    }
  }

  /**
   * A short value that never changes, such as the hour of the only slice, may match by chance. It
   * counts only as a word of its own. A field of the slice must also come with its year.
   */
  private boolean isOwnWord(Node node, Piece piece) {
    int pair = node.fitting().findFirst().orElseThrow();
    String key = keys.get(pair);
    int start = node.starts()[pair] + Integer.numberOfTrailingZeros(node.offsets()[pair]);
    int end = start + piece.text().length();
    boolean plausible =
        piece.is(Kind.SLICE)
            ? piece.settings().equals("slice: yyyy")
                || node.anyStep(step -> step.follows(Kind.SLICE))
            : piece.isPlainColumn() && !piece.text().matches("\\d");
    return plausible
        && (start == 0
            || !node.follows(Kind.CONSTANT)
            || !ByteStrings.isWordByte(key.charAt(start - 1)))
        && (end >= key.length() || !ByteStrings.isWordByte(key.charAt(end)));
  }

  private void addConstants(Node node) {
    int[] counts = new int[256];
    node.fitting()
        .forEach(
            pair -> {
              String key = keys.get(pair);
              for (int offset = 0; offset < MAX_BUCKET_DIGITS; offset++) {
                int at = node.starts()[pair] + offset;
                if ((node.offsets()[pair] >> offset & 1) == 1 && at < key.length()) {
                  counts[key.charAt(at)]++;
                }
              }
            });
    for (int next = 0; next < counts.length; next++) {
      if (counts[next] >= MIN_SHARE * keys.size() - node.excused() && counts[next] > 0) {
        Piece constant = Piece.constant(String.valueOf((char) next), keys.size());
        advance(node, constant, node.follows(Kind.CONSTANT) ? 1 : 3);
      }
    }
  }

  private void advance(Node node, Piece piece, double cost) {
    int[] starts = new int[keys.size()];
    int[] offsets = new int[keys.size()];
    int excused = node.excused();
    for (int pair = 0; pair < keys.size(); pair++) {
      String value = piece.value(pair);
      if (node.offsets()[pair] == 0 || value == null) {
        excused += node.offsets()[pair] == 0 ? 0 : 1;
        continue;
      }
      for (int bits = node.offsets()[pair]; bits != 0; bits &= bits - 1) {
        if (keys.get(pair)
            .startsWith(value, node.starts()[pair] + Integer.numberOfTrailingZeros(bits))) {
          offsets[pair] |= Integer.lowestOneBit(bits);
          starts[pair] = node.starts()[pair] + value.length();
        }
      }
    }
    offer(
        node, new Node(node, piece, 0, starts, offsets, excused, node.gaps(), node.cost() + cost));
  }

  /** Only a gap before any of variable width has a known start, so there is none after one. */
  private void addGaps(Node node) {
    if (node.anyStep(step -> step.follows(Kind.GAP) && step.gapWidth() < 0)) {
      return;
    }
    if (node.parent() == null) {
      // Phoenix's salt and a bucket in one raw byte are any byte.
      addGap(node, 1, node.offsets());
      for (int width : List.of(2, 4)) {
        addGap(
            node, width, keys.stream().mapToInt(key -> isRawBucket(key, width) ? 1 : 0).toArray());
      }
    }
    for (IntPredicate alphabet : ALPHABETS) {
      int[] runs = runs(node, alphabet, MAX_GAP);
      for (int width = 1; width <= Arrays.stream(runs).max().orElse(0); width++) {
        int needed = width;
        addGap(node, width, Arrays.stream(runs).map(run -> run >= needed ? 1 : 0).toArray());
      }
    }
    for (int most = 2; most <= MAX_BUCKET_DIGITS; most++) {
      int[] digits = runs(node, ByteStrings::isDigit, most);
      if (Arrays.stream(digits).max().orElse(0) == most) {
        addGap(node, -most, Arrays.stream(digits).map(run -> (1 << run) - 1).toArray());
      }
    }
  }

  /** Whether the key starts with a big-endian number that is small enough, and is no text. */
  private static boolean isRawBucket(String key, int width) {
    return key.length() > width
        && key.charAt(0) < ' '
        && ByteStrings.number(key.substring(0, width)) < BucketSalt.MAX_BUCKETS;
  }

  private int[] runs(Node node, IntPredicate alphabet, int most) {
    int[] runs = new int[keys.size()];
    for (int pair = 0; pair < runs.length; pair++) {
      String key = keys.get(pair);
      int start = node.starts()[pair];
      while (node.offsets()[pair] != 0
          && runs[pair] < most
          && start + runs[pair] < key.length()
          && alphabet.test(key.charAt(start + runs[pair]))) {
        runs[pair]++;
      }
    }
    return runs;
  }

  private void addGap(Node node, int width, int[] offsets) {
    int[] starts = new int[keys.size()];
    Arrays.setAll(
        starts, pair -> offsets[pair] == 0 ? 0 : node.starts()[pair] + Math.max(width, 1));
    List<Integer> gaps = new ArrayList<>(node.gaps());
    gaps.add(node.fitting().map(pair -> node.starts()[pair]).min().orElse(0) * 100 + width);
    double cost = node.cost() + GAP + 2 * Math.abs(width);
    Node next = new Node(node, null, width, starts, offsets, node.excused(), gaps, cost);
    // A salt has the same alphabet in every key, so a gap loses hardly any pair.
    if (next.fitting().count() >= 0.9 * node.fitting().count() && varies(node, next)) {
      offer(node, next);
    }
  }

  private boolean varies(Node before, Node after) {
    return after
            .fitting()
            .mapToObj(pair -> keys.get(pair).substring(before.starts()[pair], after.starts()[pair]))
            .distinct()
            .limit(2)
            .count()
        > 1;
  }

  private void offer(Node from, Node next) {
    long fitting = next.fitting().count();
    if (fitting >= MIN_SHARE * (keys.size() - next.excused()) && fitting * 4 > keys.size()) {
      double cost = next.cost() + LOST_PAIR * (from.fitting().count() - fitting);
      queue.add(
          new Node(
              next.parent(),
              next.piece(),
              next.gapWidth(),
              next.starts(),
              next.offsets(),
              next.excused(),
              next.gaps(),
              cost));
    }
  }

  private Split split(Node end) {
    List<Piece> found = new ArrayList<>();
    for (Node node = end; node.parent() != null; node = node.parent()) {
      Piece piece = node.piece() == null ? gap(node, node.parent(), end) : node.piece();
      int last = found.size() - 1;
      if (piece.is(Kind.CONSTANT) && last >= 0 && found.get(last).is(Kind.CONSTANT)) {
        found.set(last, Piece.constant(piece.text() + found.get(last).text(), keys.size()));
      } else {
        found.add(piece);
      }
    }
    Collections.reverse(found);
    return new Split(found, end.fitting().toArray(), end.cost(), end.isDoubtful());
  }

  private Piece gap(Node after, Node before, Node end) {
    @Nullable String[] values = new String[keys.size()];
    end.fitting()
        .forEach(
            pair -> {
              int extra = after.gapWidth() < 0 ? endOffset(end, pair) : 0;
              values[pair] =
                  keys.get(pair).substring(before.starts()[pair], after.starts()[pair] + extra);
            });
    return Piece.gap(Arrays.asList(values));
  }
}
