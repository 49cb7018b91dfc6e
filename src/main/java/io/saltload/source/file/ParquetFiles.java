package io.saltload.source.file;

import io.saltload.job.Source.ColumnMatch;
import io.saltload.source.file.TimeEncoding.Calendar;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Reads Parquet footers, which tell the columns and whose rules the times follow. */
final class ParquetFiles {
  /** Null stands for Spark's own meaning. */
  private record Times(@Nullable TimeEncoding date, @Nullable TimeEncoding int96) {}

  private final Configuration conf;
  private final ParquetReadOptions footerOnly;
  private final ParquetToSparkSchemaConverter types;
  private final ZoneId zone;
  private final SQLConf settings;

  private @Nullable ParquetDecoder decoder;

  ParquetFiles(Configuration conf, SQLConf settings, ZoneId zone) {
    this.conf = conf;
    this.footerOnly =
        HadoopReadOptions.builder(conf)
            .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
            .build();
    this.types = new ParquetToSparkSchemaConverter(settings);
    this.zone = zone;
    this.settings = settings;
  }

  Optional<FileLayout> layout(FileStatus file, Storage storage) throws IOException {
    FileMetaData footer;
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromStatus(file, conf), footerOnly)) {
      footer = reader.getFileMetaData();
    }
    Times times = times(footer);
    List<StoredField> fields = fields(footer, times, false);
    boolean mayBeFiner =
        times.int96() != null
            && footer.getSchema().getColumns().stream()
                .anyMatch(
                    it -> it.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96);
    List<StoredField> finer = mayBeFiner ? fields(footer, times, true) : fields;
    ColumnMatch match =
        storage.isOn(FormatProperties.PARQUET_BY_POSITION) ? ColumnMatch.POSITION : null;
    return Optional.of(
        new FileLayout(
            Format.PARQUET,
            fields,
            match,
            null,
            finer.equals(fields) ? null : new FileLayout(Format.PARQUET, finer, match, decoder())));
  }

  private synchronized ParquetDecoder decoder() {
    decoder = decoder == null ? ParquetDecoder.with(settings) : decoder;
    return decoder;
  }

  private List<StoredField> fields(FileMetaData footer, Times times, boolean allDigits) {
    return footer.getSchema().getFields().stream()
        .map(field -> field(field, times, allDigits))
        .toList();
  }

  private Times times(FileMetaData footer) {
    Map<String, String> metadata = footer.getKeyValueMetaData();
    if (metadata.containsKey("org.apache.spark.version")) {
      return new Times(null, null);
    }
    HiveWriterMarks hive = HiveWriterMarks.of(metadata::get, "writer.date.proleptic");
    if (hive != null) {
      return new Times(
          hive.dates() == Calendar.JULIAN ? TimeEncoding.days(Calendar.JULIAN) : null,
          new TimeEncoding(ChronoUnit.MICROS, hive.zone(), hive.int96()));
    }
    // Impala and the other writers that are not in Java store wall-clock times.
    if (!Objects.toString(footer.getCreatedBy()).startsWith("parquet-mr")) {
      return new Times(
          null, new TimeEncoding(ChronoUnit.MICROS, ZoneOffset.UTC, Calendar.PROLEPTIC));
    }
    boolean oldHiveOrSpark = footer.getSchema().getName().matches("(hive|spark)_schema");
    return new Times(
        oldHiveOrSpark ? TimeEncoding.days(Calendar.JULIAN) : null,
        new TimeEncoding(ChronoUnit.MICROS, zone, Calendar.LEGACY));
  }

  private StoredField field(Type field, Times times, boolean allDigits) {
    MessageType alone = new MessageType("field", field);
    Iterator<ColumnDescriptor> leaves = alone.getColumns().iterator();
    try {
      return StoredField.of(
          field.getName(),
          sparkType(alone),
          (name, type) -> leaf(name, type, leaves.next().getPrimitiveType(), times, allDigits));
    } catch (AnalysisException unsupported) {
      // It matters only if the job reads this column.
      return StoredField.plain(field.getName(), DataTypes.NullType);
    }
  }

  private DataType sparkType(MessageType oneField) throws AnalysisException {
    return types.convert(oneField).apply(0).dataType();
  }

  private StoredField leaf(
      String name, DataType type, PrimitiveType stored, Times times, boolean allDigits) {
    if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time) {
      ChronoUnit unit = ChronoUnit.valueOf(time.getUnit().name());
      if (time.isAdjustedToUTC() && unit != ChronoUnit.NANOS) {
        return StoredField.plain(name, DataTypes.TimestampType);
      }
      ZoneId writer = time.isAdjustedToUTC() ? zone : ZoneOffset.UTC;
      return StoredField.time(
          name, DataTypes.LongType, new TimeEncoding(unit, writer, Calendar.PROLEPTIC));
    }
    TimeEncoding encoding = type.equals(DataTypes.DateType) ? times.date() : null;
    if (stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      encoding = times.int96();
      if (allDigits && encoding != null) {
        return StoredField.fineTime(name, encoding.zone(), encoding.calendar());
      }
    }
    return encoding == null
        ? StoredField.plain(name, type)
        : StoredField.time(name, type, encoding);
  }
}
