package dev.jptx.processor.ranges;

import static dev.jptx.processor.ranges.RangeApi.CHAIN;
import static dev.jptx.processor.ranges.RangeApi.INDEX_SPACE;
import static dev.jptx.processor.ranges.RangeApi.INTERNAL;
import static dev.jptx.processor.ranges.RangeApi.PUBLIC;
import static dev.jptx.processor.ranges.RangeApi.WORKSPACE;
import static dev.jptx.processor.ranges.RangeApi.valuesOf;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.jptx.frontend.KernelSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes the kernel of one chain. For {@code device.range(0, n).map(i -> x[i]).sum()}, it is:
 *
 * <pre>{@code
 * static void f$range0(int to, int[] x, IntArray output, LongArray header, ...) {
 *   IntRange range = new IntRange(null, Chain.of(new IndexSpace.Ints(0, to))).map(i -> x[i]);
 *   Terminals.sum(range.chain, new IntValues()).kernel(new Workspace(output, header, ...));
 * }
 * }</pre>
 */
final class ChainMethod {
  private static final String DEVICE_ARRAY = "L" + PUBLIC + "DeviceArray;";
  private static final Type LONG_ARRAY = Type.getObjectType(PUBLIC + "LongArray");
  private static final String FUNCTION = "Ljava/util/function/Function;";

  private record Parameter(String name, Type type, String signature, int slot) {}

  private final ClassNode owner;
  private final WrittenChain chain;
  private final boolean startsAtZero;
  private final @Nullable FlatRecord records;
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<Parameter> bounds = new ArrayList<>();

  /** Each pushes one capture. */
  private final List<Runnable> captured = new ArrayList<>();

  private final Map<Parameter, InvokeDynamicInsnNode> capturedLambdas = new HashMap<>();
  private final List<Parameter> capturedReferences = new ArrayList<>();
  private final List<Parameter> outputs = new ArrayList<>();
  private final @Nullable Parameter identity;
  private final MethodNode code;
  private final int line;
  private int nextSlot;
  private int nextCapture;

  ChainMethod(
      ClassNode owner,
      String name,
      WrittenChain chain,
      boolean startsAtZero,
      List<Captures.Capture> captures,
      @Nullable FlatRecord records) {
    this.owner = owner;
    this.chain = chain;
    this.startsAtZero = startsAtZero;
    this.records = records;
    declareBounds();
    for (Captures.Capture capture : captures) {
      captured.add(
          capture.first() < captured.size() ? captured.get(capture.first()) : declare(capture));
    }
    identity = chain.hasIdentity() ? declare("identity", chain.element()) : null;
    declareOutputs();
    line = Producers.line(chain.ending().call());
    code = Bytecode.method(name, join(parameter -> parameter.type.getDescriptor()), line);
    code.signature = join(Parameter::signature);
  }

  private String join(Function<Parameter, String> part) {
    return parameters.stream().map(part).collect(Collectors.joining("", "(", ")V"));
  }

  private Runnable declare(Captures.Capture capture) {
    if (capture.known() instanceof FieldInsnNode stream) {
      return () -> code.visitFieldInsn(GETSTATIC, stream.owner, stream.name, stream.desc);
    }
    Parameter parameter = declare(capture.name(), capture.type(), capture.signature());
    if (capture.type().getSort() >= Type.ARRAY) {
      capturedReferences.add(parameter);
    }
    if (capture.known() instanceof InvokeDynamicInsnNode lambda) {
      capturedLambdas.put(parameter, lambda);
    }
    return () -> push(parameter);
  }

  private Parameter declare(String name, Type type) {
    return declare(name, type, type.getDescriptor());
  }

  private Parameter declare(String name, Type type, String signature) {
    boolean taken = parameters.stream().anyMatch(other -> other.name.equals(name));
    Parameter parameter =
        new Parameter(taken ? name + "$" + parameters.size() : name, type, signature, nextSlot);
    nextSlot += type.getSize();
    parameters.add(parameter);
    return parameter;
  }

  private Type indexType() {
    return Type.getArgumentTypes(chain.source().desc)[0];
  }

  private void declareBounds() {
    List<String> names =
        switch (chain.indexSpace()) {
          case "Plane" -> List.of("firstRow", "rows", "columns");
          case "Volume" -> List.of("firstLayer", "firstRow", "layers", "rows", "columns");
          default -> startsAtZero ? List.of("to") : List.of("from", "to");
        };
    names.forEach(name -> bounds.add(declare("range$" + name, indexType())));
  }

  private boolean hasThreadPerIndex() {
    return chain.terminal().equals("forEach")
        || (chain.terminal().equals("store") && !chain.isFiltered());
  }

  private void declareOutputs() {
    Type result = chain.result();
    if (result.getSort() == Type.OBJECT) {
      Type array = Type.getObjectType(RangeApi.RECORD_ARRAY);
      outputs.add(declare("target", array, Captures.recordArrayOf(result)));
    } else if (result.getSort() != Type.VOID) {
      outputs.add(
          declare("target", Type.getObjectType(PUBLIC + Bytecode.capitalized(result) + "Array")));
    }
    if (!hasThreadPerIndex()) {
      outputs.add(declare("range$header", LONG_ARRAY));
      outputs.add(declare("range$exchange", LONG_ARRAY));
      outputs.add(declare("range$share", Type.INT_TYPE));
      outputs.add(declare("range$firstTile", Type.LONG_TYPE));
    }
  }

  KernelSpec spec() {
    List<KernelSpec.ParameterSpec> specs =
        parameters.stream()
            .map(
                one ->
                    new KernelSpec.ParameterSpec(
                        one.name,
                        OptionalInt.empty(),
                        List.of(),
                        Optional.ofNullable(capturedLambdas.get(one)),
                        capturedReferences.contains(one)))
            .toList();
    List<Integer> block = hasThreadPerIndex() ? List.of() : List.of(RangeApi.BLOCK);
    return new KernelSpec(owner.name, code.name, code.desc, specs, block, false, true);
  }

  /**
   * Gives the kernel, and the methods that it needs.
   *
   * @param factory the method of {@code Terminals} that makes the operation
   * @param isShort see {@link CodeSize}
   */
  List<MethodNode> write(MethodNode factory, boolean isShort) {
    List<MethodNode> methods = new ArrayList<>(List.of(code));
    pushSource();
    for (WrittenChain.Step stage : chain.stages()) {
      Bytecode.line(code, Producers.line(stage.call()));
      pushLambda(stage);
      stage.call().clone(Map.of()).accept(code);
    }
    Bytecode.line(code, line);
    code.visitFieldInsn(GETFIELD, chain.ending().call().owner, "chain", "L" + CHAIN + ";");
    if (chain.result().getSort() != Type.VOID) {
      pushValueType(methods);
    }
    if (identity != null) {
      push(identity);
      Bytecode.box(code, identity.type);
    }
    pushLambda(chain.ending());
    Bytecode.callStatic(code, INTERNAL + "Terminals", factory.name, factory.desc);
    String operation = Type.getReturnType(factory.desc).getInternalName();
    code.visitMethodInsn(
        INVOKEVIRTUAL, operation, "kernel", "(" + pushOutputs(isShort) + ")V", false);
    code.visitInsn(RETURN);
    return methods;
  }

  private void push(Parameter parameter) {
    code.visitVarInsn(parameter.type.getOpcode(ILOAD), parameter.slot);
  }

  private void pushSource() {
    String components = indexType().getDescriptor().repeat(bounds.size() + (startsAtZero ? 1 : 0));
    Runnable pushBounds =
        () -> {
          if (startsAtZero) {
            code.visitInsn(indexType().getSize() == 1 ? ICONST_0 : LCONST_0);
          }
          bounds.forEach(this::push);
        };
    Bytecode.construct(
        code,
        Type.getReturnType(chain.source().desc).getInternalName(),
        "L" + INTERNAL + "RangeTarget;L" + CHAIN + ";",
        () -> {
          code.visitInsn(ACONST_NULL);
          Bytecode.construct(code, INDEX_SPACE + "$" + chain.indexSpace(), components, pushBounds);
          Bytecode.callStatic(code, CHAIN, "of", "(L" + INDEX_SPACE + ";)L" + CHAIN + ";");
        });
  }

  private void pushLambda(WrittenChain.Step step) {
    InvokeDynamicInsnNode lambda = step.lambda();
    if (lambda != null) {
      for (int i = 0; i < Type.getArgumentCount(lambda.desc); i++) {
        captured.get(nextCapture++).run();
      }
      lambda.accept(code);
    }
  }

  private void pushValueType(List<MethodNode> methods) {
    Type element = chain.element();
    if (element.getSort() != Type.OBJECT) {
      Bytecode.construct(code, valuesOf(Bytecode.capitalized(element)), "", () -> {});
      return;
    }
    Bytecode.construct(
        code,
        valuesOf("Record"),
        "I" + FUNCTION + FUNCTION,
        () -> {
          code.visitLdcInsn(records == null ? 0 : records.words());
          if (records == null) { // They are only counted or tested.
            code.visitInsn(ACONST_NULL);
            code.visitInsn(ACONST_NULL);
            return;
          }
          for (MethodNode conversion :
              List.of(
                  records.toWords(code.name + "$toWords", line),
                  records.fromWords(code.name + "$fromWords", line))) {
            methods.add(conversion);
            Bytecode.function(code, owner, conversion);
          }
        });
  }

  /** Gives the descriptors of what it has pushed. */
  private String pushOutputs(boolean isShort) {
    if (hasThreadPerIndex()) {
      outputs.forEach(this::push);
      return DEVICE_ARRAY.repeat(outputs.size());
    }
    String components = DEVICE_ARRAY + LONG_ARRAY.getDescriptor().repeat(2) + "IJZ";
    Bytecode.construct(
        code,
        WORKSPACE,
        components,
        () -> {
          outputs.forEach(this::push);
          code.visitLdcInsn(isShort ? 1 : 0);
        });
    return "L" + WORKSPACE + ";";
  }
}
