package dev.jptx.frontend.machine;

import dev.jptx.frontend.BlockRules;
import dev.jptx.frontend.Finding;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.MethodCall;
import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.AbstractValue.Choice;
import dev.jptx.frontend.state.AbstractValue.Reference;
import dev.jptx.frontend.state.AbstractValue.Scalar;
import dev.jptx.frontend.state.AbstractValue.Unusable;
import dev.jptx.frontend.state.Kind;
import dev.jptx.frontend.state.State;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Site;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The abstract machine: the path being interpreted, and the means to split and join paths. */
public final class Machine {
  /** A path that waits to be continued: the IR block that it is in, and its state. */
  public record Path(BasicBlock block, State state) {}

  private final Classes classes;
  private final KernelSpec spec;
  private final Builder out;
  private final Budget budget;
  private final Journal journal = new Journal();
  private final Knowledge knowledge;
  private final LaunchInputs inputs;
  private final LiveState state;
  private final ThrowSites throwSites = new ThrowSites();
  private final List<InlinedCall> calls = new ArrayList<>();
  private final PathConditions conditions = new PathConditions();
  private final ThreadStack stack;
  private final Linker linker;
  private Position position = Position.OUTSIDE;

  public Machine(Classes classes, KernelSpec spec, Knowledge knowledge, Linker linker) {
    this.linker = linker;
    this.classes = classes;
    this.spec = spec;
    this.knowledge = knowledge;
    IrKernel kernel = new IrKernel(spec.name(), spec.block(), spec.resources());
    if (!spec.boundsChecks()) {
      kernel.letChecksGuardLaterTrips(); // An access has no check of its own.
    }
    this.out = new Builder(kernel);
    this.budget = new Budget(kernel, knowledge.prunesBranches);
    this.stack = new ThreadStack(this);
    this.inputs = new LaunchInputs(kernel);
    this.state = new LiveState(State.atLaunch(new Scalar(kernel.constant(Type.I64, 0))));
  }

  public Classes classes() {
    return classes;
  }

  public KernelSpec spec() {
    return spec;
  }

  public Builder out() {
    return out;
  }

  public Budget budget() {
    return budget;
  }

  public Journal journal() {
    return journal;
  }

  public Knowledge knowledge() {
    return knowledge;
  }

  public LaunchInputs inputs() {
    return inputs;
  }

  /** The calls being inlined, outermost first. */
  public List<InlinedCall> calls() {
    return calls;
  }

  public ThreadStack stack() {
    return stack;
  }

  ThrowSites throwSites() {
    return throwSites;
  }

  public LiveState state() {
    return state;
  }

  public Position position() {
    return position;
  }

  public void moveTo(Position position) {
    this.position = position;
    out.at(position.site());
  }

  /** Never in the library, whose error bounds rest on each operation being rounded as written. */
  public boolean allowsFastMath() {
    return spec.fastMath() && !position.inLibrary();
  }

  // Findings

  public Finding finding(Problem problem, String... details) {
    return position.finding(problem, details);
  }

  public Refusal refusal(Problem problem, String... details) {
    return new Refusal(finding(problem, details));
  }

  public void report(Finding finding) {
    journal.add(new Journal.Refused(finding));
  }

  /** Notes where an instruction that {@link BlockRules} applies to comes from. */
  public Value blockWide(Value instruction) {
    journal.add(Journal.Effect.CHANGES);
    journal.add(new Journal.BlockWide(instruction, position));
    return instruction;
  }

  /** The error of using on the GPU what only the host can make. */
  public Finding hostOnlyError(List<? extends @Nullable AbstractValue> operands) {
    return knowledge
        .deferredError(operands)
        .orElseGet(() -> finding(Problem.HOST_ONLY, "the code behind this value"));
  }

  // Operands

  public Value value(AbstractValue operand) {
    if (usable(operand) instanceof Scalar scalar) {
      return scalar.value();
    }
    throw new Refusal(hostOnlyError(List.of(operand)));
  }

  public Reference reference(AbstractValue operand) {
    return (Reference) usable(operand);
  }

  public AbstractValue usable(AbstractValue operand) {
    if (operand instanceof Unusable unusable) {
      Finding finding = unusable.finding();
      // A parameter is bound outside any code, so its first use is the place to show.
      throw finding.site().equals(Site.UNKNOWN)
          ? refusal(finding.problem(), finding.details().toArray(String[]::new))
          : new Refusal(finding);
    }
    return operand;
  }

  public Scalar i32(int value) {
    return new Scalar(out.i32(value));
  }

  /** The result of a void operation. */
  public AbstractValue nothing() {
    return nullReference();
  }

  public Reference nullReference() {
    return new Reference(List.of(), out.truth(false));
  }

  public Reference referenceTo(AbstractObject entity) {
    return new Reference(List.of(new Choice(entity, out.truth(true))), out.truth(true));
  }

  /** A value of which nothing is known, for IR that will not be kept. */
  public Value unknown(Type type) {
    return out.kernel().addParameter(out.kernel().newBlock(), type);
  }

  /** A new object, distinct from all others. */
  public Reference create(Kind kind, List<? extends AbstractValue> fields) {
    return add(new AbstractObject(kind, false, AbstractObject.Phase.COMPLETE), fields);
  }

  /** An object with these fields, of unknown identity. */
  public Reference copy(Kind kind, List<? extends AbstractValue> fields) {
    return add(new AbstractObject(kind, true, AbstractObject.Phase.COMPLETE), fields);
  }

  public Reference add(AbstractObject entity, List<? extends AbstractValue> fields) {
    budget.spend(1 + fields.size() / 8);
    state.setFields(entity, fields);
    return referenceTo(entity);
  }

  /**
   * Keeps a new object on the stack during an action, so that a join does not drop it, and returns
   * it.
   */
  public AbstractValue keeping(AbstractValue object, Runnable action) {
    state.push(object, 1);
    action.run();
    return state.pop();
  }

  /** A value that only the host can make. */
  public Reference hostValue(String type, Expression expression) {
    return copy(
        new Kind.HostValue(type, expression.term()),
        expression.values().stream().map(Scalar::new).toList());
  }

  // Calls

  /** The operands begin with the receiver, if there is one. */
  public AbstractValue invoke(MethodCall call, List<AbstractValue> operands) {
    return linker.invoke(this, call, operands);
  }

  /** Calls an instance method on an object of exactly this class. */
  public AbstractValue invokeAs(String className, MethodCall call, List<AbstractValue> operands) {
    return linker.invokeAs(this, className, call, operands);
  }

  public AbstractValue inline(Method method, List<AbstractValue> operands) {
    return linker.inline(this, method, operands);
  }

  /** Inlines a method of a class in {@link dev.jptx.frontend.library}. */
  public AbstractValue callLibrary(
      String className, String name, String descriptor, List<AbstractValue> operands) {
    Method method = classes.declared(Library.PACKAGE + className, name, descriptor);
    return inline(Objects.requireNonNull(method), operands);
  }

  // Paths

  public Path path() {
    return new Path(out.block(), state.current());
  }

  public void resume(Path path) {
    out.enter(path.block);
    state.switchTo(path.state);
  }

  /** Continues a path in a new block, on a copy of its state, so that it can be tried again. */
  public void tryFrom(Path path) {
    BasicBlock block = out.kernel().newBlock();
    path.block.exitBy(new Exit.Jump(block, List.of()));
    conditions.inherit(block, List.of(path.block));
    resume(new Path(block, path.state.copy()));
  }

  /** Continues where the paths meet. */
  public void join(List<Path> paths) {
    if (paths.isEmpty()) {
      throw new UnreachableCode();
    }
    if (paths.size() == 1) {
      resume(paths.get(0));
      return;
    }
    Merge merge = new Merge(this, paths.stream().map(Path::state).toList());
    for (int i = 0; i < paths.size(); i++) {
      paths.get(i).block.exitBy(new Exit.Jump(merge.block(), merge.arguments(i)));
    }
    conditions.inherit(merge.block(), paths.stream().map(Path::block).toList());
    resume(new Path(merge.block(), merge.state()));
  }

  /**
   * A constant if the branches that led here decide the condition. That takes time to find out, so
   * it is asked only in a recursive call, or for a kernel that is refused without it.
   */
  public Value decided(Value condition) {
    return condition.isConstant()
            || !(knowledge.prunesBranches || calls.stream().anyMatch(InlinedCall::isRecursive))
        ? condition
        : conditions.outcome(out.block(), condition).map(out::truth).orElse(condition);
  }

  /** Splits the path, and runs the action of each side that a thread can take. */
  public void branch(Value condition, Runnable ifTrue, Runnable ifFalse) {
    if (condition.isConstant()) {
      follow(condition.isConstant(1) ? ifTrue : ifFalse);
      return;
    }
    Path whenFalse = fork(condition);
    follow(ifTrue);
    resume(whenFalse);
    follow(ifFalse);
  }

  /** Goes on where the condition holds. Where it does not, the action must end the path. */
  public void leaveUnless(Value condition, Runnable action) {
    if (condition.isConstant(0)) {
      action.run();
    } else if (!condition.isConstant()) {
      Path whenFalse = fork(condition);
      Path whenTrue = path();
      resume(whenFalse);
      follow(action);
      resume(whenTrue);
    }
  }

  /** Continues on the true side of a new branch, and returns the false side. */
  private Path fork(Value condition) {
    State before = state.current();
    budget.spend(before.objectCount() / 8);
    Path whenFalse = new Path(out.kernel().newBlock(), before.copy());
    Path whenTrue = new Path(out.kernel().newBlock(), before);
    out.block().exitBy(new Exit.Branch(condition, whenTrue.block, whenFalse.block, out.site()));
    conditions.split(out.block(), condition, whenTrue.block, whenFalse.block);
    resume(whenTrue);
    return whenFalse;
  }

  /** Runs an action on the current path, which may end there. */
  public void follow(Runnable action) {
    Position start = position;
    try {
      action.run();
    } catch (UnreachableCode e) {
      out.block().exitBy(Exit.RETURN);
    } finally {
      moveTo(start);
    }
  }

  /** The result of one of two actions. The join drops the objects that no frame reaches. */
  public AbstractValue either(
      Value condition, Supplier<AbstractValue> ifTrue, Supplier<AbstractValue> ifFalse) {
    if (condition.isConstant()) {
      return (condition.isConstant(1) ? ifTrue : ifFalse).get();
    }
    List<Path> ends = new ArrayList<>();
    branch(condition, () -> park(ifTrue, ends), () -> park(ifFalse, ends));
    join(ends);
    return state.pop();
  }

  private void park(Supplier<AbstractValue> action, List<Path> ends) {
    AbstractValue result = attempt(action);
    state.push(result, 1);
    ends.add(path());
  }

  /** Runs an action on whichever object a reference holds. Null throws, as it would in Java. */
  public AbstractValue dispatch(
      AbstractValue receiver, Function<AbstractObject, AbstractValue> action) {
    Reference reference = reference(receiver);
    Checks.nonNull(this, reference);
    return dispatch(reference.choices(), action);
  }

  private AbstractValue dispatch(
      List<Choice> choices, Function<AbstractObject, AbstractValue> action) {
    Choice first = choices.get(0);
    if (choices.size() == 1) {
      return action.apply(first.entity());
    }
    return either(
        first.condition(),
        () -> action.apply(first.entity()),
        () -> dispatch(choices.subList(1, choices.size()), action));
  }

  /**
   * An action's result, or an unusable one if it is refused. That is no error in code that only
   * builds an exception: the exception then lacks a detail.
   */
  public AbstractValue attempt(Supplier<AbstractValue> action) {
    Position start = position;
    int height = state.height();
    Finding finding;
    try {
      return action.get();
    } catch (Refusal refusal) {
      finding = refusal.finding();
    } catch (Classes.Unreadable unreadable) {
      finding = start.finding(Problem.UNREADABLE_CLASS, String.valueOf(unreadable.getMessage()));
    }
    moveTo(start);
    state.setHeight(height);
    if (!start.onThrowPath()) {
      report(finding);
    }
    return new Unusable(finding);
  }
}
