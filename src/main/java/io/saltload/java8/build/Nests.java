package io.saltload.java8.build;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.tree.AbstractInsnNode;
import org.apache.xbean.asm9.tree.ClassNode;
import org.apache.xbean.asm9.tree.FieldInsnNode;
import org.apache.xbean.asm9.tree.FieldNode;
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode;
import org.apache.xbean.asm9.tree.MethodInsnNode;
import org.apache.xbean.asm9.tree.MethodNode;
import org.jspecify.annotations.Nullable;

/**
 * On Java 8, a nested class cannot use private members, and private methods are called specially.
 */
final class Nests {
  private final Map<String, ClassNode> classes = new HashMap<>();

  private Nests(List<ClassNode> all) {
    all.forEach(type -> classes.put(type.name, type));
  }

  static void dissolve(List<ClassNode> all) {
    Nests nests = new Nests(all);
    forEachInstruction(all, nests::openWhatItUses);
    forEachInstruction(all, nests::callSpecially);
    for (ClassNode type : all) {
      type.nestHostClass = null;
      type.nestMembers = null;
    }
  }

  private static void forEachInstruction(
      List<ClassNode> all, BiConsumer<ClassNode, AbstractInsnNode> action) {
    for (ClassNode type : all) {
      type.methods.forEach(method -> method.instructions.forEach(one -> action.accept(type, one)));
    }
  }

  private void openWhatItUses(ClassNode in, AbstractInsnNode instruction) {
    Handle target = Lambdas.targetOf(instruction);
    if (instruction instanceof FieldInsnNode use && !use.owner.equals(in.name)) {
      ClassNode owner = classes.get(use.owner);
      for (FieldNode field : owner == null ? List.<FieldNode>of() : owner.fields) {
        field.access &= field.name.equals(use.name) ? ~Opcodes.ACC_PRIVATE : ~0;
      }
    } else if (instruction instanceof MethodInsnNode call && !call.owner.equals(in.name)) {
      open(call.owner, call.name, call.desc);
    } else if (target != null
        && (!target.getOwner().equals(in.name) || target.getTag() == Opcodes.H_INVOKEVIRTUAL)) {
      open(target.getOwner(), target.getName(), target.getDesc());
    }
  }

  private void open(String owner, String name, String descriptor) {
    MethodNode method = privateMethod(owner, name, descriptor);
    if (method == null) {
      return;
    }
    if ((Objects.requireNonNull(classes.get(owner)).access & Opcodes.ACC_INTERFACE) != 0) {
      throw new IllegalStateException(
          "For Java 8, %s.%s must not be private, or not be used outside".formatted(owner, name));
    }
    method.access &= ~Opcodes.ACC_PRIVATE;
    // Then a subclass with a method of the same name fails to load, and overrides nothing.
    if ((method.access & Opcodes.ACC_STATIC) == 0 && !name.equals("<init>")) {
      method.access |= Opcodes.ACC_FINAL;
    }
  }

  private void callSpecially(ClassNode in, AbstractInsnNode instruction) {
    Handle target = Lambdas.targetOf(instruction);
    if (instruction instanceof MethodInsnNode call
        && call.getOpcode() != Opcodes.INVOKESTATIC
        && privateMethod(call.owner, call.name, call.desc) != null) {
      call.setOpcode(Opcodes.INVOKESPECIAL);
    } else if (target != null
        && target.getTag() == Opcodes.H_INVOKEINTERFACE
        && privateMethod(target.getOwner(), target.getName(), target.getDesc()) != null) {
      Lambdas.retarget(
          in,
          (InvokeDynamicInsnNode) instruction,
          new Handle(Opcodes.H_INVOKESPECIAL, in.name, target.getName(), target.getDesc(), true));
    }
  }

  private @Nullable MethodNode privateMethod(String owner, String name, String descriptor) {
    return Stream.ofNullable(classes.get(owner))
        .flatMap(type -> type.methods.stream())
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .filter(method -> (method.access & Opcodes.ACC_PRIVATE) != 0)
        .findAny()
        .orElse(null);
  }
}
