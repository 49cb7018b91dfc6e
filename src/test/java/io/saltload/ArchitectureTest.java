package io.saltload;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The rules of docs/contributing/architecture.md, whose table of packages is read from the page
 * itself.
 */
class ArchitectureTest {
  private static final JavaClasses CODE = new ClassFileImporter().importPath("target/classes");
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "Spark", "org\\.apache\\.spark\\..*",
          "Hadoop", "org\\.apache\\.hadoop\\.(?!hbase).*",
          "HBase", "org\\.apache\\.hadoop\\.hbase\\..*");

  /** The packages from top to bottom, each with the libraries that it may not use. */
  private static Map<String, String> documented() throws IOException {
    String table =
        Files.readString(Path.of("docs/contributing/architecture.md")).split("## Packages")[1];
    Map<String, String> packages = new LinkedHashMap<>();
    Pattern.compile("(?m)^\\| `(\\w+)` \\|.*\\|(.*)\\|$")
        .matcher(table)
        .results()
        .forEach(row -> packages.put(row.group(1), row.group(2)));
    return packages;
  }

  private static String[] own(String... names) {
    return Stream.of(names).map(name -> "io.saltload." + name + "..").toArray(String[]::new);
  }

  @Test
  void everyPackageIsInTheTable() throws IOException {
    assertThat(CODE.stream().map(type -> type.getPackageName().split("\\.")[2]).distinct())
        .containsExactlyInAnyOrderElementsOf(documented().keySet());
  }

  @Test
  void eachPackageUsesOnlyThoseAboveIt() throws IOException {
    String[] order = documented().keySet().toArray(String[]::new);
    for (int at = 0; at < order.length - 1; at++) {
      noClasses()
          .that()
          .resideInAnyPackage(own(order[at]))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(own(Arrays.copyOfRange(order, at + 1, order.length)))
          .check(CODE);
    }
    slices().matching("io.saltload.source.(*)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void eachPackageKeepsOffTheLibrariesThatTheTableNames() throws IOException {
    documented()
        .forEach(
            (name, forbidden) ->
                LIBRARIES.forEach(
                    (library, classes) -> {
                      if (forbidden.contains(library)) {
                        noClasses()
                            .that()
                            .resideInAnyPackage(own(name))
                            .should()
                            .dependOnClassesThat()
                            .haveNameMatching(classes)
                            .check(CODE);
                      }
                    }));
  }

  @Test
  void theKeysJarNeedsOnlyWhatItBundles() {
    String[] keys = own("problem", "cell", "rowkey", "job", "api");
    String[] libraries = {
      "java..", "org.jspecify..", "org.yaml..", "org.apache.commons.codec..", ""
    };
    classes()
        .that()
        .resideInAnyPackage(keys)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(Stream.of(keys, libraries).flatMap(Stream::of).toArray(String[]::new))
        .check(CODE);
  }

  @Test
  void onlyHfileUsesHBasesPrivateClasses() {
    noClasses()
        .that()
        .resideOutsideOfPackages(own("hfile", "sandbox"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org.apache.hadoop.hbase.(io.hfile|fs|tool|regionserver(?!.BloomType)|KeyValue|ExtendedCell).*")
        .check(CODE);
  }

  @Test
  void policiesDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage(own("plan"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.io\\.IOException|java\\.time\\.Clock|io\\.saltload\\.ledger\\.(Ledger|Lease)\\w*")
        .check(CODE);
  }

  @Test
  void whatDecidesTakesTheTimeFromAClock() {
    noClasses()
        .that()
        .resideInAnyPackage(own("ledger", "plan", "command", "datapath", "merge", "hbase"))
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CODE);
  }
}
