package dev.jptx.ir;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One kernel with every call inlined. Its blocks are those that the entry reaches. */
public final class IrKernel {
  private final String name;
  private List<Integer> block;
  private final BlockResources resources;
  private final List<KernelParameter> parameters = new ArrayList<>();
  private final Map<Type, Map<Long, Value>> constants = new EnumMap<>(Type.class);
  private final List<Remark> remarks = new ArrayList<>();
  private final BasicBlock entry = new BasicBlock(this, 0);
  private final Map<Class<?>, Object> edgeAnalyses = new HashMap<>();
  private boolean checksGuardLaterTrips;
  private int blockCount = 1;
  private int valueCount;

  /** Here {@code block} is the fixed shape of a thread block, or empty. */
  public IrKernel(String name, List<Integer> block) {
    this(name, block, BlockResources.DEFAULT);
  }

  public IrKernel(String name, List<Integer> block, BlockResources resources) {
    this.resources = resources;
    this.name = name;
    this.block = List.copyOf(block);
  }

  public String name() {
    return name;
  }

  public List<Integer> block() {
    return block;
  }

  /** For an entry that chooses its block. No code that is there may have relied on another. */
  public void fixBlock(List<Integer> extents) {
    block = List.copyOf(extents);
  }

  public BlockResources resources() {
    return resources;
  }

  public List<KernelParameter> parameters() {
    return parameters;
  }

  public boolean hasTensorMaps() {
    return parameters.stream().anyMatch(one -> one.shape() instanceof KernelParameter.EncodedMap);
  }

  /** Whether a load may be safe only because a check has passed in an earlier trip of its loop. */
  public boolean checksGuardLaterTrips() {
    return checksGuardLaterTrips;
  }

  public void letChecksGuardLaterTrips() {
    checksGuardLaterTrips = true;
  }

  /** What the frontend has to say of it, in the report on each entry. */
  public List<Remark> remarks() {
    return remarks;
  }

  public BasicBlock entry() {
    return entry;
  }

  public int blockCount() {
    return blockCount;
  }

  public int valueCount() {
    return valueCount;
  }

  public BasicBlock newBlock() {
    return new BasicBlock(this, blockCount++);
  }

  /** An analysis that depends only on the edges between blocks. It is cached until one changes. */
  public <T> T edgeAnalysis(Class<T> type, Function<IrKernel, T> compute) {
    return type.cast(edgeAnalyses.computeIfAbsent(type, unused -> compute.apply(this)));
  }

  void edgesChanged() {
    edgeAnalyses.clear();
  }

  /** A block with parameters of the same types as another's. */
  public BasicBlock newBlockLike(BasicBlock model) {
    BasicBlock copy = newBlock();
    model.parameters().forEach(parameter -> addParameter(copy, parameter.type()));
    return copy;
  }

  /** A kernel with the same signature, and no code. */
  public IrKernel emptyTwin() {
    IrKernel twin = new IrKernel(name, block, resources);
    twin.parameters.addAll(parameters);
    twin.checksGuardLaterTrips = checksGuardLaterTrips;
    return twin;
  }

  public Value addParameter(BasicBlock owner, Type type) {
    Value parameter =
        new Value(valueCount++, Op.BLOCK_PARAMETER, type, Aux.NONE, List.of(), Site.UNKNOWN);
    owner.parameters().add(parameter);
    return parameter;
  }

  /** An instruction, not yet in a block. */
  public Value newInstruction(Op op, Aux aux, List<Value> operands, Site site) {
    return new Value(valueCount++, op, op.resultType(aux, operands), aux, operands, site);
  }

  public Value constant(Type type, long bits) {
    Map<Long, Value> ofType = constants.computeIfAbsent(type, unused -> new HashMap<>());
    Value constant = ofType.get(type.wrap(bits));
    if (constant == null) {
      Aux.Literal literal = new Aux.Literal(type, type.wrap(bits));
      constant = new Value(valueCount++, Op.CONSTANT, type, literal, List.of(), Site.UNKNOWN);
      ofType.put(literal.bits(), constant);
    }
    return constant;
  }
}
