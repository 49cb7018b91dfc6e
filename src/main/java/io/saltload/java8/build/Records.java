package io.saltload.java8.build;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.xbean.asm9.Label;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.apache.xbean.asm9.commons.GeneratorAdapter;
import org.apache.xbean.asm9.commons.Method;
import org.apache.xbean.asm9.tree.ClassNode;
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode;
import org.apache.xbean.asm9.tree.MethodNode;
import org.apache.xbean.asm9.tree.RecordComponentNode;

/** Writes out the methods that later JVMs make for a record as it runs. */
final class Records {
  private static final Type OBJECTS = Type.getType(Objects.class);
  private static final Type BUILDER = Type.getType(StringBuilder.class);

  private final Type record;
  private final List<RecordComponentNode> components;
  private final GeneratorAdapter code;

  private Records(ClassNode type, MethodNode method) {
    record = Type.getObjectType(type.name);
    components = Objects.requireNonNullElse(type.recordComponents, List.of());
    method.instructions.clear();
    method.localVariables = null;
    code = new GeneratorAdapter(method, method.access, method.name, method.desc);
  }

  static void makePlain(ClassNode type) {
    for (MethodNode method : type.methods) {
      if (Stream.of(method.instructions.toArray())
          .anyMatch(
              one ->
                  one instanceof InvokeDynamicInsnNode site
                      && site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods"))) {
        Records body = new Records(type, method);
        switch (method.name) {
          case "equals" -> body.writeEquals();
          case "hashCode" -> body.writeHashCode();
          default -> body.writeToString();
        }
        body.code.returnValue();
      }
    }
    type.access &= ~Opcodes.ACC_RECORD;
    type.recordComponents = null;
  }

  private void writeEquals() {
    Label same = new Label();
    code.loadArg(0);
    code.instanceOf(record);
    returnFalseUnless(same);
    for (RecordComponentNode component : components) {
      code.loadThis();
      boxed(component);
      code.loadArg(0);
      code.checkCast(record);
      boxed(component);
      code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
      returnFalseUnless(new Label());
    }
    code.push(true);
  }

  private void returnFalseUnless(Label goOn) {
    code.ifZCmp(GeneratorAdapter.NE, goOn);
    code.push(false);
    code.returnValue();
    code.mark(goOn);
    code.visitFrame(
        Opcodes.F_NEW,
        2,
        new Object[] {record.getInternalName(), "java/lang/Object"},
        0,
        new Object[0]);
  }

  private void writeHashCode() {
    code.push(0);
    for (RecordComponentNode component : components) {
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadThis();
      boxed(component);
      code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
  }

  private void writeToString() {
    Method append = Method.getMethod("StringBuilder append(Object)");
    code.newInstance(BUILDER);
    code.dup();
    code.push(record.getInternalName().replaceAll(".*[/$]\\d*", "") + "[");
    code.invokeConstructor(BUILDER, Method.getMethod("void <init>(String)"));
    String separator = "";
    for (RecordComponentNode component : components) {
      code.push(separator + component.name + "=");
      code.invokeVirtual(BUILDER, append);
      code.loadThis();
      boxed(component);
      code.invokeVirtual(BUILDER, append);
      separator = ", ";
    }
    code.push("]");
    code.invokeVirtual(BUILDER, append);
    code.invokeVirtual(BUILDER, Method.getMethod("String toString()"));
  }

  /** Takes the record off the stack. */
  private void boxed(RecordComponentNode component) {
    Type type = Type.getType(component.descriptor);
    code.getField(record, component.name, type);
    code.valueOf(type);
  }
}
