package dev.jptx.frontend.machine;

import dev.jptx.format.Reading;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.HostPath;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a kernel needs from its launch. */
public final class LaunchInputs {
  private record Wanted(Input.Origin origin, List<String> path, Input.Source source) {}

  private record Receiver(Input.Origin origin, List<String> path, String declared) {}

  private final IrKernel kernel;
  private final List<Input> inputs = new ArrayList<>();
  private final Map<Wanted, Input> hostData = new HashMap<>();
  private final Set<String> leafNames = new HashSet<>();
  private final Map<Receiver, Set<String>> calls = new HashMap<>();
  private final Set<Special> specials = new HashSet<>();

  private boolean hasUserPtx;
  private boolean hasNativePtx;

  LaunchInputs(IrKernel kernel) {
    this.kernel = kernel;
  }

  /** Host data becomes a parameter of its own, however often it is read. */
  private Input add(
      Wanted wanted, String name, KernelParameter.Shape shape, Optional<String> element) {
    Reading reading = wanted.source.reading();
    String leafName = reading == Reading.VALUE ? name : name + "." + reading.text();
    while (!leafNames.add(leafName)) {
      leafName += "'";
    }
    KernelParameter leaf = new KernelParameter(leafName, shape);
    kernel.parameters().add(leaf);
    inputs.add(
        new Input(leaf, name, wanted.origin, wanted.path, element, Optional.of(wanted.source)));
    return inputs.get(inputs.size() - 1);
  }

  /** Notes a virtual call on the object at that path, which was read as that type. */
  public void noteCall(HostPath path, String declared, String method) {
    calls
        .computeIfAbsent(
            new Receiver(path.origin(), path.steps(), declared), key -> new TreeSet<>())
        .add(method);
  }

  public void noteRead(Special special) {
    specials.add(special);
  }

  public List<Input> all() {
    return inputs.stream().map(this::withCalls).toList();
  }

  private Input withCalls(Input input) {
    Input.Source source = input.source().orElse(null);
    if (source == null || source.classes().isEmpty()) {
      return input;
    }
    Set<String> methods =
        calls.getOrDefault(new Receiver(input.origin(), input.path(), source.type()), Set.of());
    return new Input(
        input.leaf(),
        input.name(),
        input.origin(),
        input.path(),
        input.element(),
        Optional.of(
            new Input.Source(
                source.reading(), source.type(), source.classes(), List.copyOf(methods))));
  }

  public void noteUserPtx() {
    hasUserPtx = true;
  }

  public boolean hasUserPtx() {
    return hasUserPtx;
  }

  public void noteNativePtx() {
    hasNativePtx = true;
  }

  public boolean hasNativePtx() {
    return hasNativePtx;
  }

  public Set<Special> specialsRead() {
    return Set.copyOf(specials);
  }

  /** The operand for each part of an argument, or of a leaf of one that is passed by value. */
  public static List<AbstractValue> read(Machine machine, Input input) {
    machine.inputs().inputs.add(input);
    machine.inputs().leafNames.add(input.leaf().name());
    return parts(machine, input);
  }

  /** The same for some host data. */
  public static List<AbstractValue> read(
      Machine machine,
      HostPath path,
      Input.Source source,
      KernelParameter.Shape shape,
      Optional<String> element) {
    LaunchInputs all = machine.inputs();
    return parts(
        machine,
        all.hostData.computeIfAbsent(
            new Wanted(path.origin(), path.steps(), source),
            wanted -> all.add(wanted, path.name(), shape, element)));
  }

  private static List<AbstractValue> parts(Machine machine, Input input) {
    return input.leaf().parts().stream()
        .<AbstractValue>map(part -> new AbstractValue.Scalar(machine.out().emit(Op.ARGUMENT, part)))
        .toList();
  }

  /** How a primitive travels. */
  public static KernelParameter.Shape shapeOf(PrimitiveType primitive) {
    return primitive == PrimitiveType.BOOLEAN
        ? new KernelParameter.Unsigned(1)
        : new KernelParameter.Scalar(primitive.cell());
  }
}
