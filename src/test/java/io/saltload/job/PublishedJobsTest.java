package io.saltload.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import io.saltload.cell.Encoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Keeps the example jobs, the manual and the JSON Schema in step with the parser. */
class PublishedJobsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern YAML_BLOCK = Pattern.compile("(?ms)^```ya?ml\\R(.*?)^```");
  private static final Pattern NAME = Pattern.compile("(?m)^name:");
  private static final Map<String, Collection<String>> KEYS =
      Map.ofEntries(
          Map.entry("", JobFile.KEYS),
          Map.entry("/properties/source", SourceSection.KEYS),
          Map.entry("/properties/source/properties/exclude", ExcludeSection.KEYS),
          Map.entry("/properties/rowkey", RowkeySection.KEYS),
          Map.entry("/properties/target", TargetSection.KEYS),
          Map.entry("/$defs/create", CreateSection.KEYS),
          Map.entry("/$defs/index", IndexSection.KEYS),
          Map.entry("/$defs/timeColumn", EventTime.KEYS),
          Map.entry("/properties/duplicates", JobFile.DUPLICATES_KEYS),
          Map.entry("/properties/checks", ChecksSection.KEYS),
          Map.entry("/$defs/detailedPart", RowkeySection.PART_KEYS),
          Map.entry("/$defs/column", FamiliesSection.COLUMN_KEYS),
          Map.entry("/$defs/entries", FamiliesSection.ENTRIES_KEYS),
          Map.entry("/$defs/nullForm", FamiliesSection.IF_NULL_KEYS),
          Map.entry("/$defs/attributes", CreateSection.ATTRIBUTES.keySet()));

  static List<Named<String>> jobs() throws IOException {
    List<Named<String>> jobs = new ArrayList<>();
    try (Stream<Path> files =
        Stream.concat(Files.list(Path.of("conf")), Files.list(Path.of("docs")))) {
      for (Path file : Stream.concat(files, Stream.of(Path.of("README.md"))).toList()) {
        if (file.toString().endsWith(".yaml")) {
          jobs.add(Named.of(file.toString(), Files.readString(file)));
        } else if (file.toString().endsWith(".md") && Files.exists(file)) {
          YAML_BLOCK
              .matcher(Files.readString(file))
              .results()
              .map(block -> block.group(1))
              .filter(block -> NAME.matcher(block).find())
              .forEach(block -> jobs.add(Named.of(file.toString(), block)));
        }
      }
    }
    return jobs;
  }

  private static JsonNode schema() throws IOException {
    return JSON.readTree(Path.of("conf/job.schema.json").toFile());
  }

  private static Set<ValidationMessage> validate(String job) throws IOException {
    Object tree = new Yaml().load(job);
    return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
        .getSchema(schema())
        .validate(JSON.valueToTree(tree));
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void everyPublishedJobPassesTheParserAndTheSchema(String job) throws IOException {
    JobFile file = JobFile.open("job.yaml", new ByteArrayInputStream(job.getBytes(UTF_8)));
    Map<String, String> values = new HashMap<>(file.defaults());
    file.variables().forEach(name -> values.putIfAbsent(name, "x"));

    assertThat(file.job(values).rowkey().parts()).isNotEmpty();
    assertThat(validate(job)).isEmpty();
    assertThat(validate(job.replaceFirst("(?m)^target:", "traget:"))).isNotEmpty();
  }

  @Test
  void theSchemaHasTheKeysOfTheParser() throws IOException {
    JsonNode schema = schema();

    KEYS.forEach(
        (pointer, keys) -> {
          assertThat(schema.at(pointer + "/properties").fieldNames())
              .toIterable()
              .containsExactlyInAnyOrderElementsOf(keys);
          assertThat(schema.at(pointer + "/additionalProperties").asText()).isEqualTo("false");
        });
  }

  @Test
  void theSchemaHasTheChoicesOfTheParser() throws IOException {
    assertThat(choices("/$defs/encoding"))
        .isEqualTo(Arrays.stream(Encoding.values()).map(Encoding::toString).toList());
    assertThat(choices("/$defs/detailedPart/properties/salt")).isEqualTo(SaltSection.SALTS);
    assertThat(choices("/properties/target/properties/slices_are"))
        .map(word -> Target.SlicesAre.valueOf(word.toUpperCase(Locale.ROOT)))
        .containsExactly(Target.SlicesAre.values());
    for (String attribute : CreateSection.ATTRIBUTES.keySet()) {
      for (String value : choices("/$defs/attributes/properties/" + attribute)) {
        String target =
            "table: t, families: {d: v}, create: {families: {d: {%s: %s}}}"
                .formatted(attribute, value);
        Job job = JobText.parse(JobText.yaml("table: t", "parts: id", target));
        assertThat(job.target().create().families().get("d").get(attribute))
            .isEqualToIgnoringCase(value);
      }
    }
  }

  @Test
  void theManualNamesEveryKey() throws IOException {
    String manual = Files.readString(Path.of("docs/job-file.md"));

    assertThat(KEYS.values().stream().flatMap(Collection::stream))
        .allSatisfy(key -> assertThat(manual).containsPattern("[`.{]" + key + "[`:.]"));
  }

  private static List<String> choices(String pointer) throws IOException {
    List<String> words = new ArrayList<>();
    schema().at(pointer + "/enum").forEach(word -> words.add(word.asText()));
    return words;
  }
}
