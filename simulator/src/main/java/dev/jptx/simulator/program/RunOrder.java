package dev.jptx.simulator.program;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Ranks instructions so that, loops apart, each comes after all that lead to it, and otherwise as
 * in the text. Running the lowest rank first brings diverged lanes together again at the first
 * join, even where a compiler has moved one arm of a branch to the end of the kernel.
 */
public final class RunOrder {
  private RunOrder() {}

  public static int[] ranks(DecodedInstruction[] code) {
    int[][] successors = forwardEdges(code);
    int[] waitingFor = new int[code.length];
    for (int[] edges : successors) {
      for (int next : edges) waitingFor[next]++;
    }
    int[] ranks = new int[code.length];
    Queue<Integer> ready = new PriorityQueue<>();
    ready.add(0);
    for (int rank = 0; !ready.isEmpty(); rank++) {
      int pc = ready.remove();
      ranks[pc] = rank;
      for (int next : successors[pc]) {
        if (--waitingFor[next] == 0) ready.add(next);
      }
    }
    return ranks;
  }

  /** The instructions that {@code start} leads to without going round a loop. */
  public static BitSet after(DecodedInstruction[] code, int start) {
    int[][] successors = forwardEdges(code);
    BitSet reached = new BitSet();
    Queue<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      for (int next : successors[open.remove()]) {
        if (!reached.get(next)) open.add(next);
        reached.set(next);
      }
    }
    return reached;
  }

  /**
   * The edges of the reachable code, but for those that a depth-first search finds to close a loop.
   */
  private static int[][] forwardEdges(DecodedInstruction[] code) {
    int[][] forward = new int[code.length][0];
    int[] tried = new int[code.length];
    int[] kept = new int[code.length];
    int[] path = new int[code.length];
    boolean[] seen = new boolean[code.length];
    boolean[] onPath = new boolean[code.length];
    seen[0] = true;
    onPath[0] = true;
    for (int depth = 0; depth >= 0; ) {
      int pc = path[depth];
      int next = successor(code[pc], pc, tried[pc]++);
      if (next < 0) {
        forward[pc] = Arrays.copyOf(forward[pc], kept[pc]);
        onPath[pc] = false;
        depth--;
      } else if (!onPath[next]) {
        if (kept[pc] == 0) forward[pc] = new int[code[pc].targets().length + 1];
        forward[pc][kept[pc]++] = next;
        if (!seen[next]) {
          seen[next] = true;
          onPath[next] = true;
          path[++depth] = next;
        }
      }
    }
    return forward;
  }

  /** The {@code index}th place that an instruction may go to, or -1. */
  private static int successor(DecodedInstruction instruction, int pc, int index) {
    int[] targets = instruction.targets();
    if (index < targets.length) return targets[index];
    Flow flow = instruction.flow();
    boolean leaves = flow == Flow.JUMP || flow == Flow.EXIT || flow == Flow.TRAP;
    return index == targets.length && (!leaves || instruction.guard() != DecodedInstruction.ALWAYS)
        ? pc + 1
        : -1;
  }
}
