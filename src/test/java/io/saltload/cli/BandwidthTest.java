package io.saltload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class BandwidthTest {
  @ParameterizedTest
  @CsvSource({"50MB, 5e7", "50m, 5e7", "' 1.5 GB/s', 1.5e9", "2KiB, 2048"})
  void isReadAsPeopleWriteIt(String text, double bytes) {
    assertThat(new BandwidthConverter().convert(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"50", "50Mb", "50Mbit", "0MB", "-1MB", "1,5MB"})
  void isRefusedIfItIsUnclear(String text) {
    assertThatThrownBy(() -> new BandwidthConverter().convert(text))
        .isInstanceOf(TypeConversionException.class)
        .hasMessageContaining("50MB");
  }
}
