package dev.jptx.frontend.machine;

import dev.jptx.frontend.classfile.ExceptionHandler;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import java.util.List;

/** A call that is being inlined. */
public final class InlinedCall {
  private final Method method;
  private final Position position;
  private final List<AbstractValue> arguments;
  private final int depth;
  private final int journalMark;
  private final int stepsBefore;
  private boolean recursive;
  private int loops;
  private List<ExceptionHandler> handlers = List.of();

  /** Comes before the call's frame is made. */
  public InlinedCall(Machine machine, Method method, List<AbstractValue> arguments) {
    this.method = method;
    this.position = machine.position();
    this.arguments = arguments;
    this.depth = machine.state().depth() + 1;
    this.journalMark = machine.journal().mark();
    this.stepsBefore = machine.budget().spent();
  }

  /** Where its entries in the journal begin. */
  public int journalMark() {
    return journalMark;
  }

  /** How much of the budget was spent when it began. */
  public int stepsBefore() {
    return stepsBefore;
  }

  public Method method() {
    return method;
  }

  /** That of the calling instruction. */
  public Position position() {
    return position;
  }

  /** The objects among its arguments. */
  public List<AbstractObject> objects() {
    return AbstractValue.objectsAmong(arguments);
  }

  public List<AbstractValue> arguments() {
    return arguments;
  }

  /** Whether it is inside another call of its method. */
  boolean isRecursive() {
    return recursive;
  }

  public void markRecursive() {
    recursive = true;
  }

  /** How many loops are around the instruction that it is at. */
  public int loops() {
    return loops;
  }

  public void setLoops(int loops) {
    this.loops = loops;
  }

  /** How many frames there are, with its own. */
  public int depth() {
    return depth;
  }

  /** Those around the instruction that it is at. */
  public List<ExceptionHandler> handlers() {
    return handlers;
  }

  public void setHandlers(List<ExceptionHandler> handlers) {
    this.handlers = handlers;
  }
}
