package io.saltload.java8.build;

import io.saltload.java8.Arrays8;
import io.saltload.java8.Io8;
import io.saltload.java8.List8;
import io.saltload.java8.Map8;
import io.saltload.java8.Optional8;
import io.saltload.java8.Set8;
import io.saltload.java8.StandIn;
import io.saltload.java8.Stream8;
import io.saltload.java8.Text8;
import io.saltload.java8.Time8;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.apache.xbean.asm9.tree.AbstractInsnNode;
import org.apache.xbean.asm9.tree.ClassNode;
import org.apache.xbean.asm9.tree.InsnList;
import org.apache.xbean.asm9.tree.InsnNode;
import org.apache.xbean.asm9.tree.IntInsnNode;
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode;
import org.apache.xbean.asm9.tree.MethodInsnNode;
import org.apache.xbean.asm9.tree.MethodNode;
import org.apache.xbean.asm9.tree.TypeInsnNode;
import org.jspecify.annotations.Nullable;

/** Sends calls to their {@link StandIn}. Animal Sniffer then finds those that have none. */
final class LibraryCalls {
  static final List<Method> STAND_INS =
      Stream.of(
              Arrays8.class,
              Io8.class,
              List8.class,
              Map8.class,
              Optional8.class,
              Set8.class,
              Stream8.class,
              Text8.class,
              Time8.class)
          .flatMap(type -> Stream.of(type.getMethods()))
          .filter(method -> method.isAnnotationPresent(StandIn.class))
          .toList();

  private static final Type OBJECT = Type.getType(Object.class);

  /** On Java 8, these return a plain Buffer. */
  private static final Set<String> OF_BUFFER =
      Set.of("clear", "flip", "limit", "mark", "position", "reset", "rewind");

  void redirect(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        Handle target = Lambdas.targetOf(instruction);
        if (instruction instanceof MethodInsnNode call) {
          redirect(method.instructions, call);
        } else if (target != null) {
          redirect(type, (InvokeDynamicInsnNode) instruction, target);
        }
      }
    }
  }

  private static void redirect(InsnList code, MethodInsnNode call) {
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    Type[] arguments = Type.getArgumentTypes(call.desc);
    Method standIn = find(call.owner, call.name, isStatic, arguments);
    if (standIn == null && isStatic && Stream.of(arguments).allMatch(OBJECT::equals)) {
      standIn = find(call.owner, call.name, true, Type.getType(Object[].class));
      if (standIn != null) {
        code.insertBefore(call, intoArray(arguments.length));
      }
    }
    if (standIn != null && call.getOpcode() != Opcodes.INVOKESPECIAL) {
      call.setOpcode(Opcodes.INVOKESTATIC);
      call.owner = Type.getInternalName(standIn.getDeclaringClass());
      call.desc = Type.getMethodDescriptor(standIn);
      call.itf = false;
    } else if (OF_BUFFER.contains(call.name)
        && call.owner.matches("java/nio/\\w+Buffer")
        && call.desc.endsWith("Buffer;")) {
      code.insert(
          call,
          new TypeInsnNode(Opcodes.CHECKCAST, Type.getReturnType(call.desc).getInternalName()));
      call.desc = Type.getMethodDescriptor(Type.getType(Buffer.class), arguments);
    }
  }

  private static void redirect(ClassNode in, InvokeDynamicInsnNode site, Handle target) {
    boolean isStatic = target.getTag() == Opcodes.H_INVOKESTATIC;
    Method standIn =
        find(
            target.getOwner(), target.getName(), isStatic, Type.getArgumentTypes(target.getDesc()));
    if (standIn == null) {
      return;
    }
    String owner = Type.getInternalName(standIn.getDeclaringClass());
    Lambdas.retarget(
        in,
        site,
        new Handle(
            Opcodes.H_INVOKESTATIC,
            owner,
            standIn.getName(),
            Type.getMethodDescriptor(standIn),
            false));
    // What a reference to a static method captures must have exactly the parameter's type.
    Type[] captured =
        Arrays.copyOf(Type.getArgumentTypes(standIn), Type.getArgumentTypes(site.desc).length);
    site.desc = Type.getMethodDescriptor(Type.getReturnType(site.desc), captured);
  }

  private static @Nullable Method find(
      String owner, String name, boolean isStatic, Type... arguments) {
    for (Method standIn : STAND_INS) {
      if (standIn.getName().equals(name)) {
        Class<?> original = standIn.getAnnotation(StandIn.class).value();
        List<Type> wanted = new ArrayList<>(isStatic ? List.of() : List.of(Type.getType(original)));
        wanted.addAll(List.of(arguments));
        if (wanted.equals(List.of(Type.getArgumentTypes(standIn)))
            && (isStatic
                ? owner.equals(Type.getInternalName(original))
                : original.isAssignableFrom(load(owner)))) {
          return standIn;
        }
      }
    }
    return null;
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name.replace('/', '.'), false, LibraryCalls.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Moves the top of the stack into an array, from its last element to its first. */
  private static InsnList intoArray(int count) {
    InsnList code = new InsnList();
    code.add(new IntInsnNode(Opcodes.BIPUSH, count));
    code.add(new TypeInsnNode(Opcodes.ANEWARRAY, OBJECT.getInternalName()));
    for (int at = count - 1; at >= 0; at--) {
      code.add(new InsnNode(Opcodes.DUP_X1));
      code.add(new InsnNode(Opcodes.SWAP));
      code.add(new IntInsnNode(Opcodes.BIPUSH, at));
      code.add(new InsnNode(Opcodes.SWAP));
      code.add(new InsnNode(Opcodes.AASTORE));
    }
    return code;
  }
}
