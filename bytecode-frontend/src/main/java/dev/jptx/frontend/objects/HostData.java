package dev.jptx.frontend.objects;

import dev.jptx.format.Reading;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.BootstrapClasses;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Initializers;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.PossibleClasses;
import dev.jptx.frontend.classfile.PossibleClasses.Candidate;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.classfile.RuntimeClasses;
import dev.jptx.frontend.classfile.Signatures;
import dev.jptx.frontend.host.HostCode;
import dev.jptx.frontend.host.RecipeBuilder;
import dev.jptx.frontend.machine.LaunchInputs;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.frontend.state.HostPath;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * What lies at the end of a path through the host's data. The build machine's values are never
 * used: each primitive or array that the kernel reads becomes a hidden parameter, which the launch
 * fills in. An object is its path, and its fields are read as the code comes to them.
 *
 * <p>A table of objects becomes columns: an array for each field that is read, with a value for
 * each element. An object in a table is its path and its index in those columns.
 */
public final class HostData {
  /** How far a kernel can follow linked objects. Each link takes parameters of its own. */
  private static final int MOST_LINKS = 8;

  /** Follows the address and the length among the fields of an array. */
  static final int ARRAY_IDENTITY = 2;

  private final Machine machine;
  private final Classes classes;
  private final Builder out;
  private final HostPath path;

  /** Null unless the path enters a table. */
  private final @Nullable Value index;

  private HostData(Machine machine, HostPath path, @Nullable Value index) {
    this.machine = machine;
    this.classes = machine.classes();
    this.out = machine.out();
    this.path = path;
    this.index = index;
  }

  /** For a path that enters no table. */
  public static HostData at(Machine machine, HostPath path) {
    return new HostData(machine, path, null);
  }

  /** Where an object of the kind {@link Kind.OnHost} lies. */
  public static HostData of(Machine machine, AbstractObject object) {
    HostPath path = ((Kind.OnHost) object.kind()).path();
    return new HostData(
        machine, path, path.entersTable() ? machine.value(machine.state().field(object, 0)) : null);
  }

  /** Where the object lies, if it is one of the host's strings. */
  public static Optional<HostData> ofString(Machine machine, AbstractObject object) {
    if (object.kind() instanceof Kind.HostValue hosted) {
      return Optional.ofNullable(machine.knowledge().stringPaths.get(hosted.recipe()))
          .map(path -> at(machine, path));
    }
    return object.kind() instanceof Kind.InputObject input
            && input.type().equals(Descriptors.STRING)
        ? Optional.of(of(machine, object))
        : Optional.empty();
  }

  /**
   * The Java or device array that lies here, with this address and length. If the kernel compares
   * Java arrays of the type, its identity is a further field, and so lasts through merges.
   */
  public Reference arrayOf(String type, ElementLayout element, List<AbstractValue> parts) {
    return arrayOf(machine, type, element, parts, () -> new Scalar(identity()));
  }

  private static Reference arrayOf(
      Machine machine,
      String type,
      ElementLayout element,
      List<AbstractValue> parts,
      Supplier<AbstractValue> identity) {
    List<AbstractValue> fields = new ArrayList<>(parts);
    if (type.startsWith("[") && machine.knowledge().needsIdentity(type)) {
      fields.add(identity.get());
    }
    return machine.copy(new Kind.MemoryArray(type, element, Kind.Space.GLOBAL), fields);
  }

  /** For reading outside a branch on the condition. Where that fails, the index may be any. */
  HostData onlyIf(Value condition) {
    return index == null
        ? this
        : new HostData(machine, path, out.emit(Op.SELECT, condition, index, out.i32(0)));
  }

  public AbstractValue field(Field field) {
    return new HostData(machine, path.then(field), index).read(field);
  }

  /** What the atomic variable that lies here holds, which has that type. */
  AbstractValue content(String atomicClass, String type) {
    String step = Descriptors.binaryName(atomicClass) + "." + Reading.CONTENT;
    return new HostData(machine, path.then(step), index).read(type);
  }

  public Value length() {
    return number(Reading.LENGTH);
  }

  Value findsNull() {
    return isNotZero(number(Reading.FINDS_NULL));
  }

  Value failsAsArray() {
    return isNotZero(number(Reading.FAILS_AS_ARRAY));
  }

  Value identity() {
    return number(Reading.IDENTITY);
  }

  /** An element of the table that lies here. Its position is in range. */
  public AbstractValue element(Kind.InputTable table, Value position) {
    return enter(table.step(), position).read(table.type().substring(1));
  }

  /** A character of the string that lies here. Its position is in range. */
  public AbstractValue character(Value position) {
    return enter(Reading.ELEMENTS, position)
        .scalar(PrimitiveType.CHAR.boxType(), PrimitiveType.CHAR);
  }

  private HostData enter(String step, Value position) {
    Value inColumn = index == null ? position : out.emit(Op.ADD, number(Reading.START), position);
    return new HostData(machine, path.then(step), inColumn);
  }

  /** Whether an object of that type lies here. */
  Value holds(String type) {
    return isNotZero(classNumber(type, List.of()));
  }

  /** The collection or the map that lies here, as an array of what the step leads to. */
  Reference table(String type, String step) {
    return lazy(new Kind.InputTable(type, path, step));
  }

  /** What the path's last field holds. */
  AbstractValue read(Field field) {
    if (Jdk.owns(field.owner())) { // the JDK that runs the kernel may not have it
      return unsupported(Descriptors.of(field.owner()));
    }
    return RuntimeClasses.isDeviceArray(field.descriptor())
        ? read(field.descriptor(), Signatures.typeArgument(field.node().signature, 0))
        : read(field.descriptor());
  }

  /**
   * What lies here if it has that type, and otherwise null. The value is unusable if a kernel may
   * not read it.
   */
  public AbstractValue read(String type) {
    return read(type, Optional.empty());
  }

  /** Here {@code typeArgument} is the {@code R} of a {@code RecordArray<R>}. */
  public AbstractValue read(String type, Optional<String> typeArgument) {
    if (!Descriptors.isReference(type)) {
      return scalar(type, PrimitiveType.of(type));
    }
    if (path.repeats() > MOST_LINKS) {
      Field link = path.fields().get(path.fields().size() - 1);
      String what = "this follows " + link + " more than " + MOST_LINKS + " times";
      return new Unusable(machine.finding(Problem.OBJECT_ESCAPES, what));
    }
    if (type.startsWith("[")) {
      return nullable(type, javaArray(type));
    }
    if (RuntimeClasses.isDeviceArray(type)) {
      return ElementLayout.ofDeviceArray(classes, type, typeArgument)
          .filter(element -> index == null)
          .map(element -> nullable(type, array(type, element, Type.I64)))
          .orElseGet(() -> unsupported(type));
    }
    if (type.equals(Descriptors.STRING)) {
      return nullable(type, string());
    }
    Optional<PrimitiveType> boxed = PrimitiveType.boxedBy(type);
    if (boxed.isPresent()) {
      return nullable(type, Boxes.box(machine, boxed.get(), scalar(type, boxed.get())));
    }
    String className = Descriptors.internalName(type);
    return classes.isEnum(className) ? nullable(type, enumConstant(className)) : object(className);
  }

  /** The host can find a constant again, and so can also print it. */
  private AbstractValue string() {
    if (!path.isConstant()) {
      return lazy(new Kind.InputObject(Descriptors.STRING, path, ""));
    }
    Expression constant = RecipeBuilder.staticChain(path);
    machine.knowledge().stringPaths.put(constant.term(), path);
    return machine.hostValue(Descriptors.STRING, constant);
  }

  private AbstractValue nullable(String type, AbstractValue value) {
    return isNeverNull(type)
        ? value
        : Reference.among(machine.reference(value).choices(), holds(type));
  }

  private boolean isNeverNull(String type) {
    return path.isConstant()
        && path.fields().size() == 1
        && path.fields().get(0).descriptor().equals(type)
        && Initializers.isNeverNull(classes, path.fields().get(0));
  }

  private AbstractValue unsupported(String type) {
    if (HostCode.problemWith(Descriptors.internalName(type)) == Problem.REFLECTION) {
      return new Unusable(machine.finding(Problem.REFLECTION, path.name()));
    }
    return new Unusable(
        machine.finding(Problem.UNSUPPORTED_DATA, path.name(), Descriptors.display(type)));
  }

  // Objects

  private AbstractValue object(String declared) {
    String type = Descriptors.of(declared);
    Optional<String> collection = asCollection(declared);
    if (collection.isPresent()) {
      return object(collection.get());
    }
    if (producer().orElse(null) instanceof InvokeDynamicInsnNode site
        && site.bsm.getOwner().equals(BootstrapClasses.LAMBDAS)
        && classes.isAssignable(Descriptors.result(site.desc), type)) {
      return nullable(type, lambda(site));
    }
    Optional<String> constructed =
        isNeverNull(type)
            ? Initializers.constructedClass(classes, path.fields().get(0))
            : Optional.empty();
    if (constructed.isPresent() && !Jdk.owns(constructed.get())) {
      return instance(constructed.get(), "", true);
    }
    List<Candidate> candidates =
        machine.knowledge().possibleClasses(classes, declared, path.fields());
    List<String> names = candidates.stream().map(HostData::nameOf).toList();
    List<AbstractObject> objects = new ArrayList<>();
    for (Candidate candidate : candidates) {
      AbstractValue value =
          candidate instanceof PossibleClasses.Named named
              ? instance(named.className(), type, candidates.size() == 1)
              : lambda(((PossibleClasses.Lambda) candidate).site());
      if (!(value instanceof Reference reference)) {
        return value;
      }
      objects.add(reference.only());
    }
    Value number = classNumber(type, classes.isFinal(declared) ? List.of() : names);
    List<Choice> choices = new ArrayList<>();
    for (AbstractObject object : objects) {
      choices.add(new Choice(object, out.emit(Op.EQ, number, choices.size() + 1L)));
    }
    return Reference.among(choices, isNotZero(number));
  }

  /**
   * The JDK's interface for an abstract collection of a library, such as {@code ImmutableList}. If
   * its own code did not compile, its elements are copied as those of any other.
   */
  private Optional<String> asCollection(String declared) {
    if (!machine.knowledge().prunesBranches || Jdk.owns(declared)) {
      return Optional.empty();
    }
    return Stream.of("java/util/List", "java/util/Set", "java/util/Map")
        .filter(type -> classes.isSubclass(declared, type) && classes.isAbstractClass(declared))
        .findFirst();
  }

  /** The one instruction that makes a constant or an argument, if that is known. */
  private Optional<? extends AbstractInsnNode> producer() {
    if (path.origin() instanceof Input.Argument argument && path.steps().isEmpty()) {
      return machine.spec().parameters().get(argument.index()).lambda();
    }
    List<Field> fields = path.fields();
    if (!path.isConstant() || fields.size() > 2) {
      return Optional.empty();
    }
    return fields.size() == 2
        ? Initializers.producer(classes, fields.get(0), fields.get(1))
        : Initializers.producer(classes, fields.get(0));
  }

  private static String nameOf(Candidate candidate) {
    return candidate instanceof PossibleClasses.Named named
        ? Descriptors.binaryName(named.className())
        : Reading.LAMBDA + Descriptors.binaryName(((PossibleClasses.Lambda) candidate).host());
  }

  private AbstractValue lambda(InvokeDynamicInsnNode site) {
    List<AbstractValue> captured = new ArrayList<>();
    for (String type : Descriptors.parameters(site.desc)) {
      String field = "arg$" + (captured.size() + 1); // As LambdaMetafactory names them.
      captured.add(new HostData(machine, path.then(field), index).read(type));
    }
    return Lambdas.create(machine, site, captured);
  }

  private AbstractValue enumConstant(String className) {
    AbstractValue ordinal = scalar(Descriptors.of(className), PrimitiveType.INT);
    return Enums.withOrdinal(machine, className, machine.value(ordinal));
  }

  /** Here {@code declared} is as in {@link Kind.InputObject}. */
  private AbstractValue instance(String className, String declared, boolean alone) {
    String type = Descriptors.of(className);
    if (classes.isEnum(className)) {
      return enumConstant(className);
    }
    boolean opaque =
        Jdk.owns(className)
            ? !(type.equals(Descriptors.OBJECT)
                || classes.isInterface(className)
                || Jdk.isCollection(classes, className)
                || Jdk.isAtomic(className))
            : RuntimeClasses.isHostOnly(className)
                || classes.isAssignable(type, Descriptors.THROWABLE);
    if (opaque) {
      return unsupported(type);
    }
    if (!alone || !isValue(className, declared)) {
      return lazy(new Kind.InputObject(type, path, declared));
    }
    return machine.copy(
        new Kind.Instance(type, true),
        classes.instanceFields(className).stream().map(this::field).toList());
  }

  /**
   * Whether to read all fields at once. A choice between two such objects is then a choice between
   * their fields, with no branch, but their identity is lost.
   */
  private boolean isValue(String className, String declared) {
    if (Jdk.owns(className)
        || machine.knowledge().needsIdentity(Descriptors.of(className))
        || !(declared.isEmpty() || classes.isFinal(className))) {
      return false;
    }
    List<Field> fields = classes.instanceFields(className);
    return (path.isConstant() || ElementLayout.flat(classes, Descriptors.of(className)).isPresent())
        && fields.stream().allMatch(field -> field.isFinal() && !path.fields().contains(field));
  }

  private Reference lazy(Kind.OnHost kind) {
    return machine.copy(kind, index == null ? List.of() : List.of(new Scalar(index)));
  }

  // Arrays

  private AbstractValue javaArray(String type) {
    String innermost = type.substring(type.lastIndexOf('[') + 1);
    return ElementLayout.ofJavaArray(classes, type)
        .filter(element -> !machine.knowledge().needsIdentity(innermost))
        .map(element -> array(type, element, Type.I32))
        .orElseGet(() -> table(type, Reading.ELEMENTS));
  }

  private AbstractValue array(String type, ElementLayout element, Type lengthType) {
    Input.Source source = source(Reading.VALUE, type, List.of());
    if (index != null) {
      return arrayOf(
          type,
          element,
          rowParts(out, inColumn(source, new ElementLayout.Row(type, element), index)));
    }
    return arrayOf(type, element, arrayParts(source, element, lengthType));
  }

  private List<AbstractValue> arrayParts(Input.Source source, ElementLayout element, Type length) {
    return LaunchInputs.read(
        machine,
        path,
        source,
        new KernelParameter.Array(element.size(), length),
        Optional.of(element.signature()));
  }

  /** The row whose address and length lie at that address. */
  public static Reference loadRow(Machine machine, ElementLayout.Row row, Value address) {
    Builder out = machine.out();
    List<AbstractValue> parts = rowParts(out, address);
    Reference array =
        arrayOf(
            machine,
            row.type(),
            row.element(),
            parts,
            () -> new Unusable(machine.finding(Problem.IDENTITY, Descriptors.display(row.type()))));
    Value absent = out.emit(Op.EQ, out.emit(Op.BITCAST, machine.value(parts.get(0))), 0);
    return Reference.among(array.choices(), out.not(absent));
  }

  private static List<AbstractValue> rowParts(Builder out, Value address) {
    Value start = out.emit(Op.LOAD, Cell.ADDRESS, address);
    Value lengthAddress = out.emit(Op.OFFSET, address, out.constant(Type.I64, Long.BYTES));
    return List.of(new Scalar(start), new Scalar(out.emit(Op.LOAD, Cell.S32, lengthAddress)));
  }

  // Readings

  private AbstractValue scalar(String type, PrimitiveType primitive) {
    return new Scalar(
        take(source(Reading.VALUE, type, List.of()), primitive, LaunchInputs.shapeOf(primitive)));
  }

  private Value number(Reading reading) {
    return take(
        source(reading, Descriptors.OBJECT, List.of()),
        PrimitiveType.INT,
        new KernelParameter.Unsigned(Integer.SIZE - 1));
  }

  private Value classNumber(String type, List<String> names) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, names.size()));
    return take(
        source(Reading.CLASS, type, names),
        bits < Byte.SIZE ? PrimitiveType.BYTE : PrimitiveType.INT,
        new KernelParameter.Unsigned(bits));
  }

  private Value isNotZero(Value number) {
    return out.not(out.emit(Op.EQ, number, 0));
  }

  private static Input.Source source(Reading reading, String type, List<String> classes) {
    return new Input.Source(reading, type, classes, List.of());
  }

  /** A parameter of that shape; in a table, an element of a column of that primitive. */
  private Value take(Input.Source source, PrimitiveType primitive, KernelParameter.Shape shape) {
    if (index == null) {
      return machine.value(
          LaunchInputs.read(machine, path, source, shape, Optional.empty()).get(0));
    }
    return out.emit(
        Op.LOAD, primitive.cell(), inColumn(source, new ElementLayout.Plain(primitive), index));
  }

  private Value inColumn(Input.Source source, ElementLayout element, Value position) {
    Value column = machine.value(arrayParts(source, element, Type.I32).get(0));
    return out.emit(Op.ELEMENT, new Aux.Bytes(element.size()), column, position);
  }
}
