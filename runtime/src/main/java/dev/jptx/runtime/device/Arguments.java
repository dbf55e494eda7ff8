package dev.jptx.runtime.device;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.Int128;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of one launch, unboxed, numbered as in the metadata. */
public final class Arguments {
  /** A Java array whose copy lies among the {@link #rows}. */
  public record Placed(long address, int length) {}

  /** Primitives: integers extended with their sign, floats as their bits. */
  public final long[] scalars;

  /** Arrays and {@link Int128}s. */
  public final @Nullable Object[] references;

  /** What was passed for each of the method's parameters; null for a primitive. */
  public final List<@Nullable Object> objects = new ArrayList<>();

  /** The memory that holds the rows of the arrays of arrays. */
  public final List<Region> rows = new ArrayList<>();

  /** The allocations in whose second half the kernel repeats its stores to the first. */
  public final List<Region> mirrored = new ArrayList<>();

  /** Whether a written row lies in two slots, which no entry's preconditions can see. */
  public boolean hidesOverlap;

  /** The names of the classes that could not be initialized. */
  public Set<String> failedClasses = Set.of();

  /** Where the launch is being submitted. */
  public @Nullable WorkQueue queue;

  /** For a range on the CPU, the code that runs its lambdas. */
  public @Nullable Object lambdas;

  /** The Java arrays that those lambdas may update atomically. They are no arguments of theirs. */
  public final List<Object> updatedByLambdas = new ArrayList<>();

  /** The PTX entry that was chosen last; empty on the JVM. */
  public String entry = "";

  public Arguments(int count) {
    scalars = new long[count];
    references = new Object[count];
  }

  /** Lets go of the user's objects. */
  public void clear() {
    Arrays.fill(references, null);
    objects.clear();
    rows.clear();
    mirrored.clear();
    hidesOverlap = false;
    lambdas = null;
    updatedByLambdas.clear();
  }

  public WorkQueue queue() {
    return Objects.requireNonNull(queue);
  }

  public Region region(int index) {
    return api().region((DeviceArray<?>) Objects.requireNonNull(references[index]));
  }
}
