package io.saltload.java8.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.commons.ClassRemapper;
import org.apache.xbean.asm9.commons.SimpleRemapper;
import org.apache.xbean.asm9.tree.ClassNode;

/**
 * A step of the build, which copies a folder of classes and rewrites them for Java 8. It uses the
 * ASM that Spark brings. The classes must be compiled with {@code -XDstringConcat=inline}.
 */
public final class Rewriter {
  private Rewriter() {}

  public static void main(String[] folders) throws IOException {
    Path from = Path.of(folders[0]);
    Path to = Path.of(folders[1]);
    Path own = from.resolve(Rewriter.class.getPackageName().replace('.', '/'));
    List<ClassNode> classes = new ArrayList<>();
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(f -> Files.isRegularFile(f) && !f.startsWith(own)).toList()) {
        if (file.toString().endsWith(".class")) {
          ClassNode type = new ClassNode();
          new ClassReader(Files.readAllBytes(file)).accept(type, 0);
          classes.add(type);
        } else {
          write(to.resolve(from.relativize(file)), Files.readAllBytes(file));
        }
      }
    }
    Nests.dissolve(classes);
    LibraryCalls calls = new LibraryCalls();
    for (ClassNode type : classes) {
      Records.makePlain(type);
      calls.redirect(type);
      type.version = Opcodes.V1_8;
      type.permittedSubclasses = null;
      ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(
          new ClassRemapper(out, new SimpleRemapper("java/lang/Record", "java/lang/Object")));
      write(to.resolve(type.name + ".class"), out.toByteArray());
    }
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes);
  }
}
