package dev.jptx.processor.signatures;

import static dev.jptx.processor.errors.ProcessorProblem.BITS_RANGE;
import static dev.jptx.processor.errors.ProcessorProblem.BITS_TYPE;
import static dev.jptx.processor.errors.ProcessorProblem.BLOCK_SHAPE;
import static dev.jptx.processor.errors.ProcessorProblem.BLOCK_SIZE;
import static dev.jptx.processor.errors.ProcessorProblem.GENERIC_KERNEL;
import static dev.jptx.processor.errors.ProcessorProblem.KERNEL_NAME;
import static dev.jptx.processor.errors.ProcessorProblem.LAUNCHER_METHOD_CLASH;
import static dev.jptx.processor.errors.ProcessorProblem.NATIVE_KERNEL;
import static dev.jptx.processor.errors.ProcessorProblem.NOT_STATIC;
import static dev.jptx.processor.errors.ProcessorProblem.NOT_VOID;
import static dev.jptx.processor.errors.ProcessorProblem.PRIVATE_CLASS;
import static dev.jptx.processor.errors.ProcessorProblem.PRIVATE_KERNEL;
import static dev.jptx.processor.errors.ProcessorProblem.SPECIALIZE_RANGE;
import static dev.jptx.processor.errors.ProcessorProblem.SPECIALIZE_TYPE;
import static dev.jptx.processor.errors.ProcessorProblem.SPECIALIZE_VALUES;
import static dev.jptx.processor.errors.ProcessorProblem.STACK_SIZE;
import static dev.jptx.processor.errors.ProcessorProblem.SYNCHRONIZED_KERNEL;
import static dev.jptx.processor.errors.ProcessorProblem.TOO_MANY_PARAMETERS;
import static dev.jptx.processor.errors.ProcessorProblem.TOO_MANY_VARIANTS;
import static java.util.stream.Collectors.joining;

import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.KernelSpec.ParameterSpec;
import dev.jptx.ir.BlockResources;
import dev.jptx.processor.errors.ElementError;
import dev.jptx.processor.errors.ProcessorProblem;
import dev.jptx.processor.resources.ResourceNames;
import dev.jptx.processor.signatures.ParameterType.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Sorts one class's kernels into accepted and refused, by their declarations alone. */
public final class SignatureCheck {
  private static final int MOST_THREADS = 1024;
  private static final int MOST_THREADS_ALONG_Z = 64;
  private static final int MOST_COMBINATIONS = 16;
  private static final int LARGEST_CLUSTER = 8;
  private static final int FEWEST_REGISTERS = 24;
  private static final int MOST_REGISTERS = 255;
  private static final int BLOCK_REGISTERS = 65536;

  /** The JVM's 255 slots, less the three that the launcher's lambda needs. */
  private static final int MOST_SLOTS = 252;

  /** Lombok makes the members of such a class static, but only after the first round. */
  private static final String UTILITY_CLASS = "lombok.experimental.UtilityClass";

  private final Elements elements;
  private final Types types;
  private final TypeElement owner;
  private final String ownerName;
  private final ResourceNames resources;
  private final List<KernelMethod> kernels = new ArrayList<>();
  private final List<ElementError> errors = new ArrayList<>();
  private int unresolved;

  private SignatureCheck(Elements elements, Types types, TypeElement owner) {
    this.elements = elements;
    this.types = types;
    this.owner = owner;
    this.ownerName = elements.getBinaryName(owner).toString().replace('.', '/');
    this.resources = new ResourceNames(ownerName);
  }

  public static KernelClass run(Elements elements, Types types, TypeElement owner) {
    SignatureCheck check = new SignatureCheck(elements, types, owner);
    Set<String> refused = new LinkedHashSet<>();
    for (ExecutableElement method : ElementFilter.methodsIn(owner.getEnclosedElements())) {
      Optional<AnnotationUse> kernel = AnnotationUse.on(method, RuntimeNames.KERNEL);
      if (kernel.isPresent() && !check.accept(method, kernel.get())) {
        refused.add(method.getSimpleName().toString());
      }
    }
    return new KernelClass(owner, check.kernels, refused, check.errors, check.unresolved > 0);
  }

  private boolean accept(ExecutableElement method, AnnotationUse kernel) {
    // A refused kernel keeps its name, so that an overload's files cannot replace its own.
    String resource = resources.next(method.getSimpleName().toString());
    int obstacles = errors.size() + unresolved;
    checkDeclaration(method);
    List<Integer> block = block(kernel);
    BlockResources wanted = resources(kernel, block);
    boolean fastMath = resolved(kernel.get("fastMath", Boolean.class)).orElse(false);
    boolean boundsChecks = resolved(kernel.get("boundsChecks", Boolean.class)).orElse(true);
    int stackBytes = stackBytes(kernel);
    List<ParameterType> parameterTypes = new ArrayList<>();
    List<ParameterSpec> parameters = new ArrayList<>();
    for (VariableElement parameter : method.getParameters()) {
      Optional<ParameterType> type = type(parameter);
      if (type.isPresent()) {
        parameterTypes.add(type.get());
        OptionalInt bits = bits(parameter, type.get());
        List<Integer> values = specialized(parameter, type.get(), bits.orElse(Integer.SIZE));
        parameters.add(new ParameterSpec(parameter.getSimpleName().toString(), bits, values));
      }
    }
    checkSlots(method, parameterTypes);
    checkCombinations(method, parameters);
    if (errors.size() + unresolved > obstacles) {
      return false;
    }
    String name = method.getSimpleName().toString();
    String descriptor =
        parameterTypes.stream().map(ParameterType::descriptor).collect(joining("", "(", ")V"));
    KernelSpec spec =
        new KernelSpec(
            ownerName,
            name,
            descriptor,
            parameters,
            block,
            fastMath,
            boundsChecks,
            stackBytes,
            wanted,
            Set.of());
    return add(new KernelMethod(method, spec, parameterTypes, resource));
  }

  private boolean add(KernelMethod kernel) {
    for (KernelMethod other : kernels) {
      if (other.spec().name().equals(kernel.spec().name())
          && other.types(ParameterType::erased).equals(kernel.types(ParameterType::erased))) {
        error(kernel.element(), LAUNCHER_METHOD_CLASH, other.element(), kernel.element());
        return false;
      }
    }
    return kernels.add(kernel);
  }

  private void checkDeclaration(ExecutableElement method) {
    Name name = method.getSimpleName();
    Set<Modifier> modifiers = method.getModifiers();
    if (!modifiers.contains(Modifier.STATIC) && AnnotationUse.on(owner, UTILITY_CLASS).isEmpty()) {
      error(method, NOT_STATIC, name);
    }
    if (method.getReturnType().getKind() != TypeKind.VOID) {
      error(method, NOT_VOID, name);
    }
    if (modifiers.contains(Modifier.PRIVATE)) {
      error(method, PRIVATE_KERNEL, name);
    }
    if (modifiers.contains(Modifier.NATIVE)) {
      error(method, NATIVE_KERNEL, name);
    }
    if (modifiers.contains(Modifier.SYNCHRONIZED)) {
      error(method, SYNCHRONIZED_KERNEL, name);
    }
    if (!method.getTypeParameters().isEmpty()) {
      error(method, GENERIC_KERNEL, name);
    }
    // No other method of Object can take a Grid first, so their names are harmless overloads.
    if (name.contentEquals("equals") && method.getParameters().isEmpty()) {
      error(method, KERNEL_NAME);
    }
    for (Element type = owner; type instanceof TypeElement; type = type.getEnclosingElement()) {
      if (type.getModifiers().contains(Modifier.PRIVATE)) {
        error(method, PRIVATE_CLASS, name, type.getSimpleName());
      }
    }
  }

  private void checkSlots(ExecutableElement method, List<ParameterType> parameters) {
    long wide =
        parameters.stream().filter(t -> t == Primitive.LONG || t == Primitive.DOUBLE).count();
    long slots = parameters.size() + wide;
    if (slots > MOST_SLOTS) {
      error(method, TOO_MANY_PARAMETERS, method.getSimpleName(), slots, MOST_SLOTS);
    }
  }

  private void checkCombinations(ExecutableElement method, List<ParameterSpec> parameters) {
    double combinations = 1;
    for (ParameterSpec parameter : parameters) {
      combinations *= Math.max(1, parameter.specialized().size());
    }
    if (combinations > MOST_COMBINATIONS) {
      error(method, TOO_MANY_VARIANTS, method.getSimpleName(), MOST_COMBINATIONS);
    }
  }

  private int stackBytes(AnnotationUse kernel) {
    int bytes =
        resolved(kernel.get("stackBytes", Integer.class)).orElse(KernelSpec.DEFAULT_STACK_BYTES);
    if (bytes < 1 || bytes > KernelSpec.MOST_LOCAL_BYTES) {
      errors.add(
          kernel.error("stackBytes", STACK_SIZE.describe(bytes, KernelSpec.MOST_LOCAL_BYTES)));
    }
    return bytes;
  }

  private List<Integer> block(AnnotationUse kernel) {
    List<Integer> block = resolved(kernel.ints("block")).orElse(List.of());
    String shape = block.stream().map(String::valueOf).collect(joining(", ", "{", "}"));
    double threads = block.stream().mapToDouble(extent -> extent).reduce(1, (a, b) -> a * b);
    if (block.size() > 3 || block.stream().anyMatch(extent -> extent < 1)) {
      errors.add(kernel.error("block", BLOCK_SHAPE.describe(shape)));
    } else if (threads > MOST_THREADS
        || (block.size() == 3 && block.get(2) > MOST_THREADS_ALONG_Z)) {
      errors.add(
          kernel.error("block", BLOCK_SIZE.describe(shape, MOST_THREADS, MOST_THREADS_ALONG_Z)));
    }
    return block;
  }

  private BlockResources resources(AnnotationUse kernel, List<Integer> block) {
    int cluster = resolved(kernel.get("cluster", Integer.class)).orElse(1);
    if (cluster < 1 || cluster > LARGEST_CLUSTER) {
      errors.add(
          kernel.error(
              "cluster", ProcessorProblem.CLUSTER_SIZE.describe(cluster, LARGEST_CLUSTER)));
    }
    int registers = resolved(kernel.get("registers", Integer.class)).orElse(0);
    // Each quarter of a multiprocessor runs a quarter of the warps, and gives registers in eights.
    double threads = block.stream().mapToDouble(extent -> extent).reduce(1, (a, b) -> a * b);
    int fitting = (int) (BLOCK_REGISTERS / 128 / Math.ceil(threads / 128)) & -8;
    int most = Math.max(FEWEST_REGISTERS, Math.min(MOST_REGISTERS, fitting));
    if (registers != 0 && (registers < FEWEST_REGISTERS || registers > most)) {
      errors.add(
          kernel.error(
              "registers",
              ProcessorProblem.REGISTER_BUDGET.describe(registers, FEWEST_REGISTERS, most)));
    }
    return new BlockResources(cluster, registers);
  }

  private OptionalInt bits(VariableElement parameter, ParameterType type) {
    AnnotationUse annotation = AnnotationUse.on(parameter, RuntimeNames.BITS).orElse(null);
    if (annotation == null) {
      return OptionalInt.empty();
    }
    Name name = parameter.getSimpleName();
    int bits = resolved(annotation.get("value", Integer.class)).orElse(1);
    OptionalInt most = type.maxBits();
    if (most.isEmpty()) {
      errors.add(annotation.error("value", BITS_TYPE.describe(name, type.declared())));
    } else if (bits < 1 || bits > most.getAsInt()) {
      errors.add(annotation.error("value", BITS_RANGE.describe(bits, name, most.getAsInt())));
    }
    return OptionalInt.of(bits);
  }

  private List<Integer> specialized(VariableElement parameter, ParameterType type, int bits) {
    AnnotationUse annotation = AnnotationUse.on(parameter, RuntimeNames.SPECIALIZE).orElse(null);
    if (annotation == null) {
      return List.of();
    }
    Name name = parameter.getSimpleName();
    List<Integer> values = resolved(annotation.ints("value")).orElse(List.of(0));
    if (type != Primitive.INT) {
      errors.add(annotation.error("value", SPECIALIZE_TYPE.describe(name, type.declared())));
    } else if (values.isEmpty() || Set.copyOf(values).size() < values.size()) {
      errors.add(annotation.error("value", SPECIALIZE_VALUES.describe(name)));
    } else {
      for (int value : values) {
        if (bits > 0 && Integer.SIZE - Integer.numberOfLeadingZeros(value) > bits) {
          errors.add(annotation.error("value", SPECIALIZE_RANGE.describe(name, value, bits)));
        }
      }
    }
    return values;
  }

  private Optional<ParameterType> type(VariableElement parameter) {
    ParameterCheck check = new ParameterCheck(elements, types, parameter);
    errors.addAll(check.errors());
    unresolved += check.isUnresolved() ? 1 : 0;
    return check.type();
  }

  /** Notes an absent value as one to wait for. If it never comes, the compiler reports it. */
  private <T> Optional<T> resolved(Optional<T> value) {
    if (value.isEmpty()) {
      unresolved++;
    }
    return value;
  }

  private void error(Element element, ProcessorProblem problem, Object... details) {
    errors.add(new ElementError(problem.describe(details), element, null, null));
  }
}
