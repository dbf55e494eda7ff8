package dev.jptx.processor.ranges;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;

import dev.jptx.fingerprint.GeneratedNames;
import dev.jptx.format.Dependency;
import dev.jptx.format.RangeKeys;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.classfile.AcyclicClasses;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.processor.errors.ProcessorProblem;
import dev.jptx.processor.resources.ResourceNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The chains of one class: their kernels, and the errors of those that can have none. */
public final class ClassRanges {
  private final ClassSource classes;
  private final ClassNode owner = new ClassNode();
  private final List<RangeKernel> kernels = new ArrayList<>();
  private final List<RangeError> errors = new ArrayList<>();
  private final List<MethodNode> added = new ArrayList<>();
  private final ResourceNames resources;
  private final StubClass stubs;

  /** Chains of method references can share a key, and then share a kernel. */
  private final Map<String, List<WrittenChain>> byKey = new LinkedHashMap<>();

  /** Reads a class file, which may name the other classes of {@code classes}. */
  public ClassRanges(byte[] classFile, ClassSource classes) {
    this.classes = new AcyclicClasses(classes);
    new ClassReader(classFile).accept(owner, 0);
    resources = new ResourceNames(owner.name);
    stubs = new StubClass(owner.name);
    owner.methods.forEach(this::findChains);
    List<String> keys = new ArrayList<>(byKey.keySet());
    keys.sort(Comparator.comparingInt(key -> Producers.line(chainsOf(key).get(0).ending().call())));
    for (String key : keys) {
      try {
        addKernel(key, chainsOf(key));
      } catch (RangeError.Refused refused) {
        report(chainsOf(key).get(0).code().method, refused);
      } catch (Classes.Unreadable cause) {
        WrittenChain chain = chainsOf(key).get(0);
        report(chain.code().method, new RangeError.Refused(chain.ending().call(), cause));
      }
    }
  }

  private List<WrittenChain> chainsOf(String key) {
    return byKey.computeIfAbsent(key, any -> new ArrayList<>());
  }

  public String owner() {
    return owner.name;
  }

  public List<RangeKernel> kernels() {
    return List.copyOf(kernels);
  }

  public List<RangeError> errors() {
    return List.copyOf(errors);
  }

  /** The class with its chains' kernels among its methods, for the compiler alone. */
  public byte[] withKernels() {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    owner.accept(writer);
    added.forEach(method -> method.accept(writer));
    return writer.toByteArray();
  }

  /** The name of the file, beside the class, that {@link #stubClass} belongs in. */
  public String stubFile() {
    return owner.name.substring(owner.name.lastIndexOf('/') + 1) + RangeKeys.STUB_SUFFIX + ".class";
  }

  public byte[] stubClass() {
    return stubs.bytes();
  }

  /** Whether a class file ends a chain anywhere. */
  public static boolean hasChains(ClassNode type) {
    return type.methods.stream().anyMatch(ClassRanges::endsChain);
  }

  private static boolean endsChain(MethodNode method) {
    return Arrays.stream(method.instructions.toArray())
        .anyMatch(instruction -> terminalNamedBy(instruction) != null);
  }

  /** The terminal operation that an instruction calls, or makes a method reference to. */
  private static @Nullable String terminalNamedBy(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return RangeApi.isTerminal(call.owner, call.name, call.desc) ? call.name : null;
    }
    return instruction instanceof InvokeDynamicInsnNode lambda
            && lambda.bsmArgs.length > 1
            && lambda.bsmArgs[1] instanceof Handle body
            && body.getDesc().startsWith("(")
            && RangeApi.isTerminal(body.getOwner(), body.getName(), body.getDesc())
        ? body.getName()
        : null;
  }

  private void findChains(MethodNode method) {
    Producers code = null;
    for (AbstractInsnNode instruction : method.instructions) {
      String terminal = terminalNamedBy(instruction);
      if (terminal == null) {
        continue;
      }
      code = code == null ? new Producers(owner.name, method) : code;
      if (!(instruction instanceof MethodInsnNode call)) {
        String message = ProcessorProblem.RANGE_NOT_WHOLE.describe(terminal);
        errors.add(RangeError.at(owner, method, instruction, terminal, message));
      } else if (code.isReachable(call)) {
        try {
          WrittenChain chain = WrittenChain.endingIn(code, call);
          refuseNested(chain);
          chainsOf(keyOf(chain)).add(chain);
        } catch (RangeError.Refused refused) {
          report(method, refused);
        } catch (Classes.Unreadable cause) {
          report(method, new RangeError.Refused(call, cause));
        }
      }
    }
  }

  /** A chain in a helper that a lambda calls is refused too, for the device that it needs. */
  private void refuseNested(WrittenChain chain) throws RangeError.Refused {
    for (WrittenChain.Step step : chain.functions()) {
      Handle body = WrittenChain.body(Objects.requireNonNull(step.lambda()));
      if (body.getOwner().equals(owner.name)
          && owner.methods.stream()
              .filter(
                  method ->
                      method.name.equals(body.getName()) && method.desc.equals(body.getDesc()))
              .anyMatch(ClassRanges::endsChain)) {
        throw new RangeError.Refused(step.call(), ProcessorProblem.RANGE_NESTED, step.call().name);
      }
    }
  }

  private void report(MethodNode method, RangeError.Refused refused) {
    String message = String.valueOf(refused.getMessage());
    errors.add(RangeError.at(owner, method, refused.call, refused.call.name, message));
  }

  private String keyOf(WrittenChain chain) {
    List<String> functions = new ArrayList<>();
    for (InvokeDynamicInsnNode lambda : lambdas(chain)) {
      Handle body = WrittenChain.body(lambda);
      functions.add(
          RangeKeys.function(
              Type.getReturnType(lambda.desc).getInternalName(),
              WrittenChain.instantiatedType(lambda).getDescriptor(),
              declaringClass(body.getOwner(), body).orElse(body.getOwner()),
              body.getName(),
              body.getDesc()));
    }
    return RangeKeys.chain(
        chain.indexSpace().toLowerCase(Locale.ROOT), functions, chain.terminal());
  }

  private static List<InvokeDynamicInsnNode> lambdas(WrittenChain chain) {
    return chain.functions().stream().map(step -> Objects.requireNonNull(step.lambda())).toList();
  }

  /** The JVM describes a method reference by this class, which javac may not have named. */
  private Optional<String> declaringClass(String start, Handle method) {
    ClassNode type = start.equals(owner.name) ? owner : declarations(start, classes).orElse(null);
    if (type == null) {
      return Optional.empty();
    }
    if (type.methods.stream()
        .anyMatch(one -> one.name.equals(method.getName()) && one.desc.equals(method.getDesc()))) {
      return Optional.of(start);
    }
    return Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
        .flatMap(supertype -> declaringClass(supertype, method).stream())
        .findFirst();
  }

  /** Empty for a class of the JDK's, an array, or a class that is missing. */
  static Optional<ClassNode> declarations(String name, ClassSource classes) {
    if (name.startsWith("java/") || name.startsWith("[")) {
      return Optional.empty();
    }
    return classes
        .read(name)
        .map(
            bytes -> {
              ClassNode node = new ClassNode();
              new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE);
              return node;
            });
  }

  /** Such a method reference stands in no code that the kernel runs, where later checks look. */
  private static void refuseThreadReferences(WrittenChain chain, List<Captures.Capture> captures)
      throws RangeError.Refused {
    Optional<String> method =
        Stream.concat(
                chain.functions().stream().map(step -> RangeApi.threadMethodOf(step.lambda())),
                captures.stream().map(capture -> RangeApi.threadMethodOf(capture.known())))
            .flatMap(Optional::stream)
            .findFirst();
    if (method.isPresent()) {
      throw new RangeError.Refused(
          chain.ending().call(), ProcessorProblem.RANGE_THREADS, method.get());
    }
  }

  private void addKernel(String key, List<WrittenChain> chains) throws RangeError.Refused {
    WrittenChain chain = chains.get(0);
    MethodInsnNode ending = chain.ending().call();
    List<Captures.Capture> captures = sharedCaptures(chains);
    refuseThreadReferences(chain, captures);
    FlatRecord records = null;
    if (chain.result().getSort() == Type.OBJECT) {
      Type type = chain.result();
      records = FlatRecord.of(type.getInternalName(), classes).orElse(null);
      if (records == null) {
        throw new RangeError.Refused(
            ending, ProcessorProblem.RANGE_NOT_FLAT, ending.name, type.getClassName());
      }
    }
    boolean startsAtZero = chains.stream().allMatch(WrittenChain::startsAtZero);
    MethodNode home = chain.code().method;
    String name = sourceName(home) + "$range" + kernels.size();
    ChainMethod method = new ChainMethod(owner, name, chain, startsAtZero, captures, records);
    boolean isShort = CodeSize.isShort(lambdas(chain), classes);
    added.addAll(method.write(factory(chain), isShort));

    List<Dependency> writtenIn = new ArrayList<>();
    chains.forEach(one -> addWithMakers(one.code().method, writtenIn));
    RangeKernel kernel =
        new RangeKernel(
            method.spec(),
            resources.next(name),
            RangeError.site(owner, home, ending),
            ending.name,
            writtenIn);
    kernels.add(kernel);
    stubs.add(
        key, kernel, kinds(captures), startsAtZero, isShort, records == null ? 0 : records.words());
  }

  /** Two captures are one parameter only if they are one value in each of the chains. */
  private List<Captures.Capture> sharedCaptures(List<WrittenChain> chains)
      throws RangeError.Refused {
    List<Captures.Capture> shared = new ArrayList<>(Captures.of(owner, chains.get(0), classes));
    for (WrittenChain other : chains.subList(1, chains.size())) {
      List<Captures.Capture> captures = Captures.of(owner, other, classes);
      boolean same = linkage(other).equals(linkage(chains.get(0)));
      for (int i = 0; same && i < shared.size(); i++) {
        Captures.Capture one = shared.get(i);
        same = one.isLike(captures.get(i));
        if (one.first() != captures.get(i).first()) {
          shared.set(
              i, new Captures.Capture(one.name(), one.type(), one.signature(), i, one.known()));
        }
      }
      if (!same) {
        MethodInsnNode ending = chains.get(0).ending().call();
        throw new RangeError.Refused(ending, ProcessorProblem.RANGE_AMBIGUOUS, ending.name);
      }
    }
    return shared;
  }

  private static List<List<Object>> linkage(WrittenChain chain) {
    return lambdas(chain).stream().map(lambda -> List.of(lambda.bsmArgs)).toList();
  }

  private static String kinds(List<Captures.Capture> captures) {
    StringBuilder kinds = new StringBuilder();
    for (Captures.Capture capture : captures) {
      boolean isPassed = capture.first() == kinds.length() && !capture.isStandardStream();
      kinds.append(isPassed ? capture.type().getDescriptor().charAt(0) : RangeKeys.NOT_PASSED);
    }
    return kinds.toString();
  }

  private MethodNode factory(WrittenChain chain) {
    return declarations(RangeApi.INTERNAL + "Terminals", classes).orElseThrow().methods.stream()
        .filter(method -> method.name.equals(chain.terminal()))
        .filter(method -> (method.access & ACC_PUBLIC) != 0)
        .findFirst()
        .orElseThrow();
  }

  /** The method's name in the source; for a lambda's body, that of the method around it. */
  private static String sourceName(MethodNode method) {
    return method.name.replaceFirst("^lambda\\$([^$]*)\\$.*", "$1").replaceAll("[<>]", "");
  }

  /**
   * The check for staleness finds a lambda's body only through the method that makes the lambda.
   */
  private void addWithMakers(MethodNode method, List<Dependency> dependencies) {
    Dependency code = new Dependency(owner.name, Dependency.Part.CODE, method.name, method.desc);
    if (dependencies.contains(code)) {
      return;
    }
    dependencies.add(code);
    if (GeneratedNames.isNumberedMethod(method.name)) {
      owner.methods.stream()
          .filter(maker -> !maker.name.equals("$deserializeLambda$") && makes(maker, method))
          .forEach(maker -> addWithMakers(maker, dependencies));
    }
  }

  private static boolean makes(MethodNode maker, MethodNode body) {
    return Arrays.stream(maker.instructions.toArray())
        .anyMatch(
            instruction ->
                instruction instanceof InvokeDynamicInsnNode lambda
                    && Arrays.stream(lambda.bsmArgs)
                        .anyMatch(
                            part ->
                                part instanceof Handle handle
                                    && handle.getName().equals(body.name)));
  }
}
