package io.saltload.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The class path of a driver on this machine, and the options with which Java uses its {@link
 * ClassCache}.
 */
record DriverStart(List<String> classPath, List<String> options) {
  /**
   * @param wanted the class path that the driver would have without a cache, as far as its last jar
   * @param own saltload's jar, if it can follow those
   */
  static DriverStart of(Path cache, List<String> wanted, List<String> own, boolean loads) {
    List<String> entries =
        wanted.stream()
            .flatMap(some -> Stream.of(StringUtils.split(some, File.pathSeparator)))
            .toList();
    List<String> folders = entries.stream().filter(entry -> new File(entry).isDirectory()).toList();
    List<String> jars =
        Stream.concat(entries.stream().filter(entry -> !folders.contains(entry)), own.stream())
            .distinct()
            .toList();
    List<String> options = ClassCache.options(cache, jars, folders, loads);
    return new DriverStart(
        options.isEmpty() ? entries : Stream.concat(jars.stream(), folders.stream()).toList(),
        options);
  }

  String joined() {
    return String.join(File.pathSeparator, classPath);
  }
}
