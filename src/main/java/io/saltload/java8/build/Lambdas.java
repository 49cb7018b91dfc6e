package io.saltload.java8.build;

import java.lang.invoke.LambdaMetafactory;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.tree.AbstractInsnNode;
import org.apache.xbean.asm9.tree.ClassNode;
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode;
import org.jspecify.annotations.Nullable;

/** The method that a lambda or a method reference calls. */
final class Lambdas {
  private Lambdas() {}

  /** Null if the instruction makes no lambda. */
  static @Nullable Handle targetOf(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode site
            && site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        ? (Handle) site.bsmArgs[1]
        : null;
  }

  static void retarget(ClassNode in, InvokeDynamicInsnNode site, Handle target) {
    // Its class compares the name of the old target when it reads such a lambda back.
    if (site.bsmArgs.length > 3
        && ((Integer) site.bsmArgs[3] & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      throw new IllegalStateException(
          "%s: for Java 8, put %s into a lambda of a class".formatted(in.name, site.bsmArgs[1]));
    }
    site.bsmArgs[1] = target;
  }
}
