package dev.jptx.ir.coarsening;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Symbol;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Polynomial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the kernel in which a thread does the work of a {@link Group}. The members take turns
 * instruction by instruction, and share what is the same for all. That is one of the orders in
 * which their threads could have run. If the members disagree at a branch, the group restarts and
 * runs them one by one.
 */
final class Interleaving {
  private final Lockstep lockstep;
  private final Group group;
  private final IrKernel coarse;
  private final Builder out;

  /** Where a group restarts to run its members one by one, and whether any way leads there. */
  private final BasicBlock inTurn;

  private boolean restarts;

  /** Row by row. */
  private final List<Member> members = new ArrayList<>();

  private final Map<BasicBlock, BasicBlock> shared = new HashMap<>();

  /** The outcomes of the tests that padding makes every member pass. */
  private final Map<Value, Boolean> settled = new HashMap<>();

  private Interleaving(IrKernel original, Lockstep lockstep, Group group) {
    this.lockstep = lockstep;
    this.group = group;
    this.coarse = original.emptyTwin();
    this.out = new Builder(coarse);
    this.inTurn = coarse.newBlock();
    if (group.isProduct()) {
      coarse.fixBlock(group.block());
    }
  }

  /** The lockstep is that of the interior's kernel. */
  static IrKernel of(Interior interior, Lockstep lockstep, Group group) {
    Interleaving pass = new Interleaving(interior.kernel(), lockstep, group);
    pass.build(interior);
    return pass.coarse;
  }

  private void build(Interior interior) {
    Map<Axis, Members> spans = new EnumMap<>(Axis.class);
    for (Axis axis : group.geometry().groupedAxes()) {
      spans.put(axis, Members.emit(out, group, axis, exists -> goOnIf(exists, coarse.newBlock())));
    }
    Map<Axis, List<Value>> ids = new EnumMap<>(Axis.class);
    spans.forEach(
        (axis, span) -> {
          if (group.along(axis).padded()) {
            ids.put(axis, pad(span, axis, new LeadingGuards(interior.kernel())));
          } else {
            goOnIf(span.complete(), inTurn);
            if (axis == Axis.X && !group.x().adjacent() && TileChoice.hasRows(interior.kernel())) {
              keepWarpTogether(span, new LeadingGuards(interior.kernel()));
            }
            ids.put(axis, span.ids());
          }
        });
    for (int i = 0; i < group.size(); i++) {
      Map<Axis, Value> own = new EnumMap<>(Axis.class);
      for (Axis axis : ids.keySet()) {
        own.put(axis, Objects.requireNonNull(ids.get(axis)).get(position(i, axis)));
      }
      members.add(new Member(own, settled));
    }
    for (EdgeTest test : interior.tests()) {
      for (int i = 0; i < members.size(); i++) {
        goOnIf(lastThenFirst(i).passes(test), inTurn);
      }
    }
    runInStep();
    if (restarts) {
      out.enter(inTurn);
      runInTurn(ControlFlow.of(interior.original()).blocks(), spans, new EnumMap<>(Axis.class));
    }
  }

  private int position(int member, Axis axis) {
    return axis == Axis.X ? member % group.x().size() : member / group.x().size();
  }

  /** The tests of the last and the first member mostly imply those of the others. */
  private Member lastThenFirst(int i) {
    return members.get((i + members.size() - 1) % members.size());
  }

  /**
   * Replaces each id that was not launched, or whose threads would return at once, by the first
   * that has work. If none has, the thread returns.
   */
  private List<Value> pad(Members span, Axis axis, LeadingGuards guards) {
    List<Value> ids = span.ids();
    List<LeadingGuards.Term> terms = guards.termsOf(axis, lockstep);
    List<Value> works = new ArrayList<>();
    Value any = out.truth(false);
    for (Value id : ids) {
      Value launched = works.isEmpty() ? out.truth(true) : out.emit(Op.LT, id, span.end());
      Value all = passesGuards(launched, axis, id, guards);
      works.add(all);
      any = out.emit(Op.OR, any, all);
    }
    goOnIf(any, coarse.newBlock());
    terms.forEach(term -> settled.put(term.condition(), term.outcome()));

    Value spare = ids.get(works.size() - 1);
    for (int i = works.size() - 2; i >= 0; i--) {
      spare = out.emit(Op.SELECT, works.get(i), ids.get(i), spare);
    }
    List<Value> padded = new ArrayList<>(List.of(spare));
    for (int i = 1; i < works.size(); i++) {
      padded.add(out.emit(Op.SELECT, works.get(i), ids.get(i), spare));
    }
    return padded;
  }

  /**
   * A warp whose lanes part at the end of a row runs both ways. So all its lanes run their members
   * one by one if its last lane will.
   */
  private void keepWarpTogether(Members span, LeadingGuards guards) {
    Value last = out.emit(Op.OR, span.ids().get(span.ids().size() - 1), GridDemands.WARP_SIZE - 1);
    goOnIf(passesGuards(out.truth(true), Axis.X, last, guards), inTurn);
  }

  /** Whether the condition holds, and the id passes the guards that test it alone. */
  private Value passesGuards(Value condition, Axis axis, Value id, LeadingGuards guards) {
    Member trial = new Member(Map.of(axis, id), Map.of());
    trial.code.copy(guards.code());
    Value all = condition;
    for (LeadingGuards.Term term : guards.termsOf(axis, lockstep)) {
      Value holds = trial.code.get(term.condition());
      all = out.emit(Op.AND, all, term.outcome() ? holds : out.not(holds));
    }
    return all;
  }

  private void runInStep() {
    List<BasicBlock> blocks = lockstep.inStep();
    shared.put(blocks.get(0), out.block());
    blocks.stream()
        .skip(1)
        .sorted(Comparator.comparingInt(BasicBlock::id)) // which decides the layout
        .forEach(block -> shared.put(block, coarse.newBlock()));
    for (BasicBlock block : blocks) {
      out.enter(sharedOf(block));
      addParameters(block);
      copyBody(block.body());
      Lockstep.DivergentRegion region = lockstep.divergentRegionAfter(block);
      if (region != null) {
        runOneByOne(region);
      } else if (block.exit() instanceof Exit.Branch branch) {
        branchTogether(branch);
      } else if (block.exit() instanceof Exit.Jump jump) {
        jumpTogether(
            jump.target(), members.stream().map(one -> one.code.get(jump.arguments())).toList());
      }
    }
  }

  /** Bound only now, since a divergent region may have copied the block too. */
  private void addParameters(BasicBlock block) {
    for (Value parameter : block.parameters()) {
      bindForAll(
          parameter,
          member ->
              member.code.bind(
                  List.of(parameter), List.of(coarse.addParameter(out.block(), parameter.type()))));
    }
  }

  private BasicBlock sharedOf(BasicBlock block) {
    return Objects.requireNonNull(shared.get(block));
  }

  /** The first member that is sure to have the same value as this one. */
  private int leader(Value value, int member) {
    int column = lockstep.variesAlong(value, Axis.X) ? position(member, Axis.X) : 0;
    int row = lockstep.variesAlong(value, Axis.Y) ? position(member, Axis.Y) : 0;
    return row * group.x().size() + column;
  }

  private IntStream leaders(Value value) {
    return IntStream.range(0, members.size()).filter(i -> leader(value, i) == i);
  }

  /** Each leader makes its copy of the value, and the others take their leader's. */
  private void bindForAll(Value value, Consumer<Member> make) {
    for (int i = 0; i < members.size(); i++) {
      bindFor(i, value, make);
    }
  }

  private void bindFor(int member, Value value, Consumer<Member> make) {
    int leader = leader(value, member);
    if (leader == member) {
      make.accept(members.get(member));
    } else {
      members.get(member).code.bind(List.of(value), List.of(members.get(leader).code.get(value)));
    }
  }

  /**
   * Stores that follow the last load go member by member. Those of one member can then merge, with
   * none between them that might be to the same place.
   */
  private void copyBody(List<Value> body) {
    int start = body.size();
    int stores = 0;
    for (int i = body.size() - 1; i >= 0 && !body.get(i).is(Op.LOAD); i--) {
      if (body.get(i).is(Op.STORE)) {
        start = i;
        stores++;
      }
    }
    start = stores > 1 ? start : body.size();
    for (Value value : body.subList(0, start)) {
      bindForAll(value, member -> member.code.copy(List.of(value)));
    }
    for (int i = 0; i < members.size(); i++) {
      for (Value value : body.subList(start, body.size())) {
        bindFor(i, value, member -> member.code.copy(List.of(value)));
      }
    }
  }

  private void jumpTogether(BasicBlock target, List<List<Value>> argumentsByMember) {
    List<Value> arguments = new ArrayList<>();
    for (int i = 0; i < target.parameters().size(); i++) {
      for (int member : leaders(target.parameters().get(i)).toArray()) {
        arguments.add(argumentsByMember.get(member).get(i));
      }
    }
    out.jump(sharedOf(target), arguments);
  }

  private void branchTogether(Exit.Branch branch) {
    out.at(branch.site());
    List<Value> conditions =
        IntStream.range(0, members.size())
            .mapToObj(i -> lastThenFirst(i).code.get(branch.condition()))
            .distinct()
            .collect(Collectors.toCollection(ArrayList::new));
    if (conditions.size() > 1 && branch.ifTrue().onlyReturns() != branch.ifFalse().onlyReturns()) {
      goOnIfAll(conditions, branch, branch.ifFalse().onlyReturns());
      return;
    }
    boolean trueFirst = branch.ifTrue().id() < branch.ifFalse().id();
    List<BasicBlock> arms = List.of(coarse.newBlock(), coarse.newBlock());
    Exit.Branch lead =
        new Exit.Branch(
            conditions.remove(0),
            arms.get(trueFirst ? 0 : 1),
            arms.get(trueFirst ? 1 : 0),
            branch.site());
    out.block().exitBy(lead);
    for (boolean outcome : List.of(true, false)) {
      out.enter(lead.target(outcome));
      goOnIfAll(conditions, branch, outcome);
    }
  }

  private void goOnIfAll(List<Value> conditions, Exit.Branch branch, boolean outcome) {
    conditions.forEach(condition -> goOnIf(outcome ? condition : out.not(condition), inTurn));
    out.jump(sharedOf(branch.target(outcome)), List.of());
  }

  /** One branch for each part of a conjunction, so that the prover can drop parts. */
  private void goOnIf(Value condition, BasicBlock otherwise) {
    if (condition.isConstant(1)) {
      return;
    }
    if (condition.is(Op.AND)) {
      condition.operands().forEach(part -> goOnIf(part, otherwise));
      return;
    }
    restarts |= otherwise == inTurn;
    out.goOnIf(condition, otherwise, List.of());
  }

  private void runOneByOne(Lockstep.DivergentRegion region) {
    BasicBlock join = region.join();
    List<List<Value>> results = new ArrayList<>();
    for (Member member : members) {
      BasicBlock next = join == null ? coarse.newBlock() : coarse.newBlockLike(join);
      member.code.copyOnward(region.blocks(), join, next);
      results.add(next.parameters());
      out.enter(next);
    }
    if (join != null) {
      jumpTogether(join, results);
    }
  }

  /**
   * A loop along each axis for which no id has been chosen yet. The first member always exists.
   * With its test last, such a rare loop is not unrolled.
   */
  private void runInTurn(List<BasicBlock> blocks, Map<Axis, Members> spans, Map<Axis, Value> ids) {
    Axis axis = spans.keySet().stream().filter(a -> !ids.containsKey(a)).findFirst().orElse(null);
    if (axis == null) {
      BasicBlock next = coarse.newBlock();
      Member member = new Member(ids, Map.of());
      member.code.copy(blocks.get(0).body());
      member.code.copyOnward(blocks, null, next);
      out.enter(next);
      return;
    }
    Members span = Objects.requireNonNull(spans.get(axis));
    BasicBlock header = coarse.newBlock();
    Value id = coarse.addParameter(header, Type.I32);
    ids.put(axis, id);
    out.at(Site.UNKNOWN);
    out.jump(header, List.of(span.ids().get(0)));
    out.enter(header);
    runInTurn(blocks, spans, ids);
    out.at(Site.UNKNOWN);
    Value following = out.emit(Op.ADD, id, span.step());
    BasicBlock done = coarse.newBlock();
    goOnIf(out.emit(Op.LT, following, span.end()), done);
    out.jump(header, List.of(following));
    out.enter(done);
  }

  private final class Member {
    final Copier code = new Copier(out, this::substitute);

    /** Along x before y, as a check lists them. */
    private final Map<Axis, Value> ids;

    private final Map<Value, Boolean> outcomes;

    Member(Map<Axis, Value> ids, Map<Value, Boolean> outcomes) {
      this.ids = ids;
      this.outcomes = outcomes;
    }

    private @Nullable Value substitute(Value instruction) {
      if (instruction.is(Op.CHECK)) {
        List<Value> operands = code.get(instruction.operands());
        operands.addAll(ids.values());
        return out.emit(Op.CHECK, instruction.aux(), operands);
      }
      Boolean outcome = outcomes.get(instruction);
      return outcome != null ? out.truth(outcome) : idFor(instruction);
    }

    private @Nullable Value idFor(Value instruction) {
      Axis axis = Lockstep.axisOfId(instruction);
      Value id = axis == null ? null : ids.get(axis);
      return id != null && instruction.type() == Type.I64 ? out.emit(Op.SEXT, id) : id;
    }

    Value passes(EdgeTest test) {
      Value holds = out.emit(test.op(), valueOf(test.left()), valueOf(test.right()));
      return test.outcome() ? holds : out.not(holds);
    }

    /** The sum's factors are ids and arguments. */
    private Value valueOf(Polynomial sum) {
      Value total = out.constant(Type.I32, sum.constant());
      for (Polynomial.Term term : sum.terms()) {
        Value product = out.constant(Type.I32, term.coefficient());
        for (Symbol symbol : term.factors()) {
          Value factor = (Value) symbol;
          Value id = idFor(factor);
          product =
              out.emit(Op.MUL, product, id != null ? id : out.emit(factor.op(), factor.aux()));
        }
        total = out.emit(Op.ADD, total, product);
      }
      return total;
    }
  }
}
