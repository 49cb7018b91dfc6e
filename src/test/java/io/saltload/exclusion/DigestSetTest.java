package io.saltload.exclusion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DigestSetTest {
  private static byte[] bytes(long number) {
    return Long.toString(number).getBytes(UTF_8);
  }

  @Test
  void itAgreesWithASetOfTheMembersInWhateverOrderTheyCome() {
    List<Long> members = new Random(7).longs(300_000, 0, 400_000).boxed().toList();
    Set<Long> expected = new HashSet<>(members);
    DigestSet set = DigestSet.of(members.stream().map(DigestSetTest::bytes).iterator());

    assertThat(set.size()).isEqualTo(expected.size());
    assertThat(
            LongStream.range(0, 400_000)
                .filter(number -> set.has(bytes(number)) != expected.contains(number)))
        .isEmpty();
    assertThat(DigestSet.of(expected.stream().map(DigestSetTest::bytes).iterator()).checksum())
        .isEqualTo(set.checksum());
  }
}
