package dev.jptx.ir.coarsening;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.EntryGeometry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the kernel in which a thread does the work of a {@link Group}. The members take turns
 * instruction by instruction, and share what is the same for all. That is one of the orders in
 * which their threads could have run. If the members disagree at a branch, the group restarts and
 * runs them one by one.
 */
final class Interleaving {
  /** With ids a block apart, a launch has at most so many threads along x. */
  static final int MOST_THREADS_APART = 1 << 30;

  private final Lockstep lockstep;
  private final IrKernel coarse;
  private final Builder out;
  private final List<Member> members = new ArrayList<>();
  private final Map<BasicBlock, BasicBlock> shared = new HashMap<>();

  private Interleaving(IrKernel original, Lockstep lockstep) {
    this.lockstep = lockstep;
    this.coarse = original.emptyTwin();
    this.out = new Builder(coarse);
  }

  static IrKernel of(IrKernel original, Lockstep lockstep, Group group) {
    Interleaving pass = new Interleaving(original, lockstep);
    pass.build(ControlFlow.of(original).blocks(), group);
    return pass.coarse;
  }

  private void build(List<BasicBlock> blocks, Group group) {
    int size = group.size();
    Value thread = special(Special.Kind.GLOBAL_ID);
    // The masks on groups and first change nothing. They tell the prover that no id wraps.
    Value groups =
        out.emit(
            Op.AND,
            out.emit(Op.ARGUMENT, EntryGeometry.GROUPS.parts().get(0)),
            Integer.MAX_VALUE / size);
    Value step = group.adjacent() ? out.i32(1) : special(Special.Kind.BLOCK_DIM);
    BasicBlock inTurn = coarse.newBlock();
    Value first;
    Value end;

    if (group.adjacent()) {
      goOnIf(out.emit(Op.LT, thread, groups), coarse.newBlock());
      first = out.emit(Op.MUL, thread, size);
      end = out.emit(Op.ADD, first, size);
    } else {
      Value start = out.emit(Op.MUL, special(Special.Kind.BLOCK_IDX), out.emit(Op.MUL, step, size));
      first =
          out.emit(
              Op.AND,
              out.emit(Op.ADD, start, special(Special.Kind.THREAD_IDX)),
              MOST_THREADS_APART - 1);
      Value all = out.emit(Op.MUL, groups, size);
      end = out.emit(Op.MIN, nth(first, step, size), all);
      if (group.spacing() == Group.Spacing.APART) {
        goOnIf(out.emit(Op.LT, nth(first, step, size - 1), all), inTurn);
      }
    }
    for (int i = 0; i < size; i++) {
      Value id = nth(first, step, i);
      if (i > 0 && group.spacing() == Group.Spacing.APART_AND_PADDED) {
        Value works =
            out.emit(Op.AND, out.emit(Op.LT, id, end), passesFirstGuard(id, blocks.get(0)));
        id = out.emit(Op.SELECT, works, id, first);
      }
      members.add(new Member(id));
    }
    runInStep(inTurn);
    out.enter(inTurn);
    runInTurn(blocks, first, step, end);
  }

  /** False only if the thread with that id would return at once, having done nothing. */
  private Value passesFirstGuard(Value id, BasicBlock start) {
    if (!(start.exit() instanceof Exit.Branch guard)
        || guard.ifTrue().onlyReturns() == guard.ifFalse().onlyReturns()
        || !start.body().stream().allMatch(value -> value.op().isPure())) {
      return out.truth(true);
    }
    Member trial = new Member(id);
    trial.code.copy(start.body());
    Value condition = trial.code.get(guard.condition());
    return guard.ifFalse().onlyReturns() ? condition : out.not(condition);
  }

  private Value special(Special.Kind kind) {
    return out.special(kind, Special.Axis.X);
  }

  private Value nth(Value first, Value step, int n) {
    return out.emit(Op.ADD, first, out.emit(Op.MUL, step, n));
  }

  private void runInStep(BasicBlock inTurn) {
    List<BasicBlock> blocks = lockstep.inStep();
    shared.put(blocks.get(0), out.block());
    blocks.stream()
        .skip(1)
        .sorted(Comparator.comparingInt(BasicBlock::id)) // which decides the layout
        .forEach(block -> shared.put(block, coarse.newBlock()));
    for (BasicBlock block : blocks) {
      out.enter(sharedOf(block));
      addParameters(block);
      block.body().forEach(this::copyForAll);
      Lockstep.DivergentRegion region = lockstep.divergentRegionAfter(block);
      if (region != null) {
        runOneByOne(region);
      } else if (block.exit() instanceof Exit.Branch branch) {
        branchTogether(branch, inTurn);
      } else if (block.exit() instanceof Exit.Jump jump) {
        jumpTogether(
            jump.target(), members.stream().map(one -> one.code.get(jump.arguments())).toList());
      }
    }
  }

  /** Bound only now, since a divergent region may have copied the block too. */
  private void addParameters(BasicBlock block) {
    for (Value parameter : block.parameters()) {
      Value last = parameter;
      for (int i = 0; i < members.size(); i++) {
        last = i < copiesOf(parameter) ? coarse.addParameter(out.block(), parameter.type()) : last;
        members.get(i).code.bind(List.of(parameter), List.of(last));
      }
    }
  }

  private BasicBlock sharedOf(BasicBlock block) {
    return Objects.requireNonNull(shared.get(block));
  }

  private int copiesOf(Value value) {
    return lockstep.varies(value) ? members.size() : 1;
  }

  private void copyForAll(Value instruction) {
    List<Value> one = List.of(instruction);
    for (int i = 0; i < members.size(); i++) {
      if (i < copiesOf(instruction)) {
        members.get(i).code.copy(one);
      } else {
        members.get(i).code.bind(one, members.get(0).code.get(one));
      }
    }
  }

  private void jumpTogether(BasicBlock target, List<List<Value>> argumentsByMember) {
    List<Value> arguments = new ArrayList<>();
    for (int i = 0; i < target.parameters().size(); i++) {
      for (List<Value> own : argumentsByMember.subList(0, copiesOf(target.parameters().get(i)))) {
        arguments.add(own.get(i));
      }
    }
    out.jump(sharedOf(target), arguments);
  }

  private void branchTogether(Exit.Branch branch, BasicBlock inTurn) {
    out.at(branch.site());
    // The last and the first member come first: their tests mostly imply those of the others.
    List<Value> conditions = new ArrayList<>();
    for (int i = 0; i < copiesOf(branch.condition()); i++) {
      Member member = members.get((i + members.size() - 1) % members.size());
      conditions.add(member.code.get(branch.condition()));
    }
    if (conditions.size() > 1 && branch.ifTrue().onlyReturns() != branch.ifFalse().onlyReturns()) {
      goOnIfAll(conditions, branch, branch.ifFalse().onlyReturns(), inTurn);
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
      goOnIfAll(conditions, branch, outcome, inTurn);
    }
  }

  private void goOnIfAll(
      List<Value> conditions, Exit.Branch branch, boolean outcome, BasicBlock otherwise) {
    conditions.forEach(condition -> goOnIf(outcome ? condition : out.not(condition), otherwise));
    out.jump(sharedOf(branch.target(outcome)), List.of());
  }

  /** One branch for each part of a conjunction, so that the prover can drop parts. */
  private void goOnIf(Value condition, BasicBlock otherwise) {
    if (condition.is(Op.AND)) {
      condition.operands().forEach(part -> goOnIf(part, otherwise));
      return;
    }
    BasicBlock onward = coarse.newBlock();
    BasicBlock leaving = coarse.newBlock();
    leaving.exitBy(new Exit.Jump(otherwise, List.of()));
    out.block().exitBy(new Exit.Branch(condition, onward, leaving, out.site()));
    out.enter(onward);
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

  /** The first member always exists. With its test last, this rare loop is not unrolled. */
  private void runInTurn(List<BasicBlock> blocks, Value first, Value step, Value end) {
    BasicBlock header = coarse.newBlock();
    Value id = coarse.addParameter(header, Type.I32);
    out.at(Site.UNKNOWN);
    out.jump(header, List.of(first));
    out.enter(header);
    BasicBlock next = coarse.newBlock();
    Member member = new Member(id);
    member.code.copy(blocks.get(0).body());
    member.code.copyOnward(blocks, null, next);
    out.enter(next);
    out.at(Site.UNKNOWN);
    Value following = out.emit(Op.ADD, id, step);
    goOnIf(out.emit(Op.LT, following, end), coarse.newBlock());
    out.jump(header, List.of(following));
  }

  private final class Member {
    final Copier code = new Copier(out, this::substitute);
    private final Value id;

    Member(Value id) {
      this.id = id;
    }

    private @Nullable Value substitute(Value instruction) {
      if (instruction.is(Op.CHECK)) {
        List<Value> operands = code.get(instruction.operands());
        operands.add(id);
        return out.emit(Op.CHECK, instruction.aux(), operands);
      }
      if (Lockstep.isId(instruction)) {
        return instruction.type() == Type.I64 ? out.emit(Op.SEXT, id) : id;
      }
      return null;
    }
  }
}
