package dev.jptx.frontend.calls;

import static java.util.stream.Collectors.joining;

import dev.jptx.format.Format;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.arrays.ArrayAccess;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.machine.Arithmetic;
import dev.jptx.frontend.machine.Conditions;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.frontend.objects.Instances;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Builder;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/**
 * A call of a method with {@code @Ptx}. The runtime's warp, atomic and tensor operations are such
 * methods too, so the compiler knows none of them by name.
 */
final class InlinePtx {
  static final String ANNOTATION = "Ldev/jptx/Ptx;";
  private static final String IN_OUT = "Ldev/jptx/Ptx$InOut;";
  private static final String IMMEDIATE = "Ldev/jptx/Ptx$Immediate;";
  private static final int WARPGROUP_THREADS = 128;
  private static final Pattern KNOWN_TARGETS =
      Pattern.compile("7[25]|8[06789]|90a?|(10[013]|110|12[01])[af]?");
  private static final int NEWEST_CAPABILITY = 121;

  /** What a placeholder after the results stands for. */
  private sealed interface Operand {}

  private record Register(Value value) implements Operand {}

  /** The elements of a local array, which are read and written. */
  private record Tied(AbstractObject array, List<Value> elements) implements Operand {}

  private record Immediate(String text) implements Operand {}

  private final Machine machine;
  private final Builder out;
  private final Method method;
  private final Map<String, Object> attributes;
  private final List<String> types;
  private final List<AbstractValue> arguments;

  InlinePtx(
      Machine machine,
      Method method,
      Map<String, Object> attributes,
      List<AbstractValue> arguments) {
    this.machine = machine;
    this.out = machine.out();
    this.method = method;
    this.attributes = attributes;
    this.types = Descriptors.parameters(method.descriptor());
    this.arguments = arguments;
  }

  AbstractValue call() {
    if (!method.has(Opcodes.ACC_STATIC)) {
      throw bad("it is not static");
    }
    machine.journal().add(Journal.Effect.CHANGES);
    return bind(0, List.of());
  }

  /** Gathers operands from this argument on. An array that is a choice splits the path. */
  private AbstractValue bind(int first, List<Operand> gathered) {
    List<Operand> operands = new ArrayList<>(gathered);
    for (int i = first; i < types.size(); i++) {
      int next = i + 1;
      String type = types.get(i);
      if (method.isAnnotated(i, IMMEDIATE)) {
        operands.add(new Immediate(literal(type, arguments.get(i))));
      } else if (method.isAnnotated(i, IN_OUT)) {
        if (!List.of("[I", "[J", "[F", "[D").contains(type)) {
          throw bad("@InOut needs an array of int, long, float or double");
        }
        return machine.dispatch(
            arguments.get(i), array -> bind(next, append(operands, tied(array, operands))));
      } else if (isArray(type)) {
        if (next == types.size() || !List.of("I", "J").contains(types.get(next))) {
          throw bad("an array parameter must be followed by an int or long index");
        }
        Value index = machine.value(arguments.get(next));
        return machine.dispatch(
            arguments.get(i),
            array -> bind(next + 1, append(operands, new Register(address(array, index)))));
      } else {
        flatten(type, arguments.get(i), operands);
      }
    }
    return emit(operands);
  }

  private static List<Operand> append(List<Operand> operands, Operand last) {
    return Stream.concat(operands.stream(), Stream.of(last)).toList();
  }

  private Tied tied(AbstractObject array, List<Operand> earlier) {
    if (!(array.kind() instanceof Kind.LocalArray)) {
      throw bad("an @InOut array must be local and in registers, so index it only by constants");
    }
    if (earlier.stream().anyMatch(other -> other instanceof Tied tied && tied.array == array)) {
      throw bad("one array is given for two @InOut parameters");
    }
    return new Tied(array, machine.state().fields(array).stream().map(machine::value).toList());
  }

  private String literal(String type, AbstractValue argument) {
    String text = null;
    if (type.equals(Descriptors.STRING)) {
      AbstractValue.Reference string = machine.reference(argument);
      text = string.isCertain() ? ConstantStrings.textOf(string.only()) : null;
    } else if (Descriptors.isReference(type)) {
      throw bad("@Immediate needs a primitive or a String");
    } else if (machine.value(argument).isConstant()) {
      long bits = machine.value(argument).bits();
      text =
          switch (type) {
            case "F" -> "0f%08X".formatted((int) bits);
            case "D" -> "0d%016X".formatted(bits);
            default -> bits == Long.MIN_VALUE ? "0x" + Long.toHexString(bits) : Long.toString(bits);
          };
    }
    if (text == null) {
      machine.journal().add(new Journal.WantsUnrolling());
      throw bad("an @Immediate must be known at compile time");
    }
    return text;
  }

  private static boolean isArray(String type) {
    return type.startsWith("[")
        || type.equals(Descriptors.OBJECT)
        || RuntimeClasses.isDeviceArray(type)
        || type.equals(RuntimeClasses.DEVICE_ARRAY);
  }

  private Value address(AbstractObject array, Value index) {
    if (!(array.kind() instanceof Kind.MemoryArray memory) || memory.space().isLocal()) {
      throw bad("it needs an array in global or shared memory, not a local one");
    }
    return ArrayAccess.span(machine, array, index, attribute("bytes", 0));
  }

  private void flatten(String type, AbstractValue value, List<Operand> operands) {
    if (!Descriptors.isReference(type)) {
      Value scalar = machine.value(value);
      operands.add(new Register(type.equals("Z") ? out.not(out.emit(Op.EQ, scalar, 0)) : scalar));
      return;
    }
    List<Field> fields = components(type);
    for (int i = 0; i < fields.size(); i++) {
      int index = i;
      flatten(
          fields.get(i).descriptor(),
          machine.dispatch(value, record -> Instances.component(machine, record, index)),
          operands);
    }
  }

  private List<Field> components(String type) {
    if (!(ElementLayout.flat(machine.classes(), type).orElse(null)
        instanceof ElementLayout.Struct)) {
      throw bad(Descriptors.display(type) + " is no primitive, and no record of primitives");
    }
    return machine.classes().instanceFields(Descriptors.internalName(type));
  }

  private AbstractValue emit(List<Operand> operands) {
    String resultType = Descriptors.result(method.descriptor());
    List<Type> returned = new ArrayList<>();
    collectTypes(resultType, returned);
    List<Tied> arrays = all(Tied.class, operands).toList();
    List<Value> inputs = new ArrayList<>();
    arrays.forEach(array -> inputs.addAll(array.elements));
    int tied = inputs.size();
    List<Type> results =
        Stream.concat(inputs.stream().map(Value::type), returned.stream()).toList();
    all(Register.class, operands).forEach(register -> inputs.add(register.value));
    Inline inline =
        new Inline(
            expand(tied, returned.size(), operands),
            results,
            tied,
            choice("memory", Inline.Access.ANY),
            lanes(),
            target(),
            attribute("version", 0),
            machine.position().calledName());
    Value tuple = out.emit(inline.op(), inline, inputs);
    note(tuple, inline);
    Iterator<Value> values =
        IntStream.range(0, results.size())
            .mapToObj(i -> out.emit(Op.RESULT, new Inline.Result(i, results.get(i)), tuple))
            .toList()
            .iterator();
    for (Tied array : arrays) {
      List<AbstractValue> updated = new ArrayList<>();
      array.elements.forEach(old -> updated.add(new Scalar(values.next())));
      machine.state().setFields(array.array, updated);
    }
    return resultType.equals("V") ? machine.nothing() : assemble(resultType, values);
  }

  private static <T extends Operand> Stream<T> all(Class<T> type, List<Operand> operands) {
    return operands.stream().filter(type::isInstance).map(type::cast);
  }

  private void note(Value tuple, Inline inline) {
    boolean isUsers = !Library.owns(method.owner());
    if (isUsers) {
      machine.inputs().noteUserPtx();
    }
    if (method.has(Opcodes.ACC_NATIVE)) {
      machine.inputs().noteNativePtx();
    }
    boolean spansWarps = inline.lanes().isBlockWide() || inline.lanes() == Inline.Lanes.WARPGROUP;
    if (isUsers || spansWarps || inline.target().last() < Integer.MAX_VALUE) {
      machine.blockWide(tuple);
    }
  }

  private Inline.Lanes lanes() {
    Inline.Lanes lanes = choice("lanes", Inline.Lanes.ONE);
    List<Integer> block = machine.spec().block();
    if (lanes == Inline.Lanes.WARPGROUP
        && (block.size() != 1 || block.get(0) % WARPGROUP_THREADS != 0)) {
      throw machine.refusal(Problem.WARPGROUP_BLOCK, machine.position().calledName());
    }
    return lanes;
  }

  /** A GPU that is newer than jptx needs a version of PTX that only the user can know. */
  private GpuTarget target() {
    GpuTarget target = statedTarget();
    boolean isOld = target.suffix().isEmpty() && target.capability() <= Format.OLDEST_CAPABILITY;
    if (!isOld
        && !KNOWN_TARGETS.matcher(target.toString()).matches()
        && (target.capability() <= NEWEST_CAPABILITY || attribute("version", 0) == 0)) {
      throw bad(
          "jptx knows no target sm_"
              + target
              + "; one above sm_"
              + NEWEST_CAPABILITY
              + " needs its PTX version stated");
    }
    return target;
  }

  private GpuTarget statedTarget() {
    if (!(attributes.get("architecture") instanceof String name) || name.isEmpty()) {
      return GpuTarget.from(attribute("target", 0));
    }
    return GpuTarget.parse(name.startsWith("sm_") ? name.substring("sm_".length()) : "")
        .filter(target -> target.capability() >= attribute("target", 0))
        .orElseThrow(
            () -> bad(name + " is no architecture such as sm_90a, or is below its target"));
  }

  private void collectTypes(String type, List<Type> results) {
    if (Descriptors.isReference(type)) {
      components(type).forEach(field -> collectTypes(field.descriptor(), results));
    } else if (!type.equals("V")) {
      results.add(type.equals("Z") ? Type.BOOL : PrimitiveType.of(type).type());
    }
  }

  private AbstractValue assemble(String type, Iterator<Value> values) {
    if (Descriptors.isReference(type)) {
      List<AbstractValue> fields =
          components(type).stream().map(field -> assemble(field.descriptor(), values)).toList();
      return machine.copy(Instances.kindOf(machine, Descriptors.internalName(type)), fields);
    }
    return type.equals("Z")
        ? Conditions.asInt(out, values.next())
        : new Scalar(Arithmetic.convert(out, values.next(), PrimitiveType.of(type)));
  }

  /** The text with its immediates, and with the placeholders numbered as the IR has them. */
  private String expand(int tied, int returned, List<Operand> operands) {
    List<String> meanings = new ArrayList<>();
    IntStream.range(tied, tied + returned).forEach(result -> meanings.add("%" + result));
    Map<Integer, Type> inputs = new HashMap<>();
    int nextTied = 0;
    int nextRegister = 2 * tied + returned;
    for (Operand operand : operands) {
      if (operand instanceof Tied array) {
        int first = nextTied;
        nextTied += array.elements.size();
        meanings.add(
            IntStream.range(first, nextTied).mapToObj(i -> "%" + i).collect(joining(", ")));
      } else if (operand instanceof Immediate immediate) {
        if (Inline.PLACEHOLDER.matcher(immediate.text).find() || immediate.text.endsWith("%")) {
          throw bad("an @Immediate cannot hold a placeholder");
        }
        meanings.add(immediate.text);
      } else if (operand instanceof Register register) {
        inputs.put(nextRegister, register.value.type());
        meanings.add("%" + nextRegister++);
      }
    }
    String given = (String) attributes.getOrDefault("value", "");
    boolean isUsers = !Library.owns(method.owner());
    String text =
        Inline.PLACEHOLDER
            .matcher(isUsers ? InlineText.plain(given) : given)
            .replaceAll(
                placeholder -> Matcher.quoteReplacement(meaning(placeholder, meanings, operands)));
    if (!isUsers) {
      return text;
    }
    InlineText.flawIn(text)
        .ifPresent(
            flaw -> {
              throw bad(flaw);
            });
    return InlineText.withOwnInputs(text, inputs);
  }

  private String meaning(MatchResult placeholder, List<String> meanings, List<Operand> operands) {
    int number = Integer.parseInt(placeholder.group(2));
    if (number >= meanings.size()) {
      throw bad(
          "it has "
              + meanings.size()
              + " results and operands, so there is no "
              + placeholder.group());
    }
    String space = placeholder.group(1);
    if (space == null) {
      return meanings.get(number);
    }
    int operand = number - (meanings.size() - operands.size());
    if (operand < 0
        || !(operands.get(operand) instanceof Register address)
        || !address.value.type().isAddress()) {
      throw bad(placeholder.group() + " does not name an array");
    }
    if (!space.equals("space") && !space.equals(address.value.type().toString())) {
      throw bad("it needs an array in " + space + " memory");
    }
    return "%" + space + meanings.get(number).substring(1);
  }

  private <E extends Enum<E>> E choice(String name, E otherwise) {
    if (!(attributes.get(name) instanceof String[] constant)) {
      return otherwise;
    }
    return Arrays.stream(otherwise.getDeclaringClass().getEnumConstants())
        .filter(known -> known.name().equals(constant[1]))
        .findFirst()
        .orElseThrow(() -> bad("this compiler does not know " + name + " = " + constant[1]));
  }

  private int attribute(String name, int otherwise) {
    return (Integer) attributes.getOrDefault(name, otherwise);
  }

  private Refusal bad(String why) {
    return machine.refusal(
        Problem.BAD_PTX,
        Library.owns(method.owner()) ? machine.position().calledName() : method.toString(),
        why);
  }
}
