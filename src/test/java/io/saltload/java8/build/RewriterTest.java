package io.saltload.java8.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.java8.List8;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewriterTest {
  @Test
  void rewrittenCodeGivesWhatJava17Gives(@TempDir Path folder) throws Exception {
    Path compiled = Path.of(Sample.class.getResource("Sample.class").toURI()).getParent();
    Path from = Files.createDirectory(folder.resolve("from"));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(compiled, "Sample*.class")) {
      for (Path file : files) {
        Files.copy(file, from.resolve(file.getFileName()));
      }
    }
    Path to = folder.resolve("to");

    Rewriter.main(new String[] {from.toString(), to.toString()});

    URL[] path = {
      to.toUri().toURL(), List8.class.getProtectionDomain().getCodeSource().getLocation()
    };
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      Class<?> rewritten = loader.loadClass(Sample.class.getName());
      assertThat(rewritten.getNestMembers()).hasSize(1);
      assertThat(((Callable<?>) rewritten.getConstructor().newInstance()).call())
          .isEqualTo(new Sample().call());
    }
  }
}
