package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.WhileLoop;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies one trip of a loop, without its test. */
public final class TripCopy {
  private TripCopy() {}

  /** Takes and returns the header's arguments. For {@code substitute}, see {@link Copier}. */
  public static List<Value> emit(
      Builder out,
      WhileLoop loop,
      List<Value> arguments,
      Function<Value, @Nullable Value> substitute) {
    Copier copier = new Copier(out, substitute);
    copier.bind(loop.header().parameters(), arguments);
    copier.copy(loop.header().body());
    copier.copy(loop.body().get(0).body());
    BasicBlock next = out.kernel().newBlockLike(loop.header());
    copier.copyOnward(loop.body(), loop.header(), next);
    out.enter(next);
    return copier.get(loop.latch().jumpArguments());
  }
}
