package dev.jptx.ir;

import java.util.List;

/** Appends instructions to a block, folding each one as it comes. */
public final class Builder {
  private final IrKernel kernel;
  private BasicBlock block;
  private Site site = Site.UNKNOWN;

  public Builder(IrKernel kernel) {
    this.kernel = kernel;
    this.block = kernel.entry();
  }

  public IrKernel kernel() {
    return kernel;
  }

  public BasicBlock block() {
    return block;
  }

  public void enter(BasicBlock block) {
    this.block = block;
  }

  public Site site() {
    return site;
  }

  /** Sets the source position of what follows. */
  public void at(Site site) {
    this.site = site;
  }

  public Value emit(Op op, Value... operands) {
    return emit(op, Aux.NONE, List.of(operands));
  }

  public Value emit(Op op, Aux aux, Value... operands) {
    return emit(op, aux, List.of(operands));
  }

  /** The result, which may be a constant or a value that was already there. */
  public Value emit(Op op, Aux aux, List<Value> operands) {
    Value instruction = kernel.newInstruction(op, aux, operands, site);
    Value folded = Folding.fold(this, instruction);
    if (folded != null) {
      return folded;
    }
    block.body().add(instruction);
    return instruction;
  }

  /** Emits {@code left op right} for a constant that has the type which the operation wants. */
  public Value emit(Op op, Value left, long right) {
    boolean shifts = op == Op.SHL || op == Op.SHR || op == Op.USHR || op == Op.ROTL;
    return emit(op, left, constant(shifts ? Type.I32 : left.type(), right));
  }

  public void jump(BasicBlock target, List<Value> arguments) {
    block.exitBy(new Exit.Jump(target, arguments));
  }

  /** Branches, and goes on in a new block for that outcome. Returns the one for the other. */
  public BasicBlock goOnIf(Value condition, boolean outcome) {
    Exit.Branch branch = new Exit.Branch(condition, kernel.newBlock(), kernel.newBlock(), site);
    block.exitBy(branch);
    block = branch.target(outcome);
    return branch.target(!outcome);
  }

  /** Goes on where the condition holds, and else jumps. */
  public void goOnIf(Value condition, BasicBlock otherwise, List<Value> arguments) {
    goOnIf(condition, true).exitBy(new Exit.Jump(otherwise, arguments));
  }

  public Value not(Value condition) {
    return emit(Op.NOT, condition);
  }

  public Value constant(Type type, long bits) {
    return kernel.constant(type, bits);
  }

  public Value truth(boolean holds) {
    return constant(Type.BOOL, holds ? 1 : 0);
  }

  public Value i32(int value) {
    return constant(Type.I32, value);
  }

  /** A {@link Op#SPECIAL}, or its value where the kernel's fixed block tells it. */
  public Value special(Special.Kind kind, Special.Axis axis) {
    return emit(Op.SPECIAL, new Special(kind, axis));
  }
}
