package dev.jptx.simulator.execution;

import dev.jptx.simulator.Profile;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Counts what one worker's warps do at each instruction. */
final class Profiler {
  private static final int SECTOR_BITS = 5;
  private static final int BANKS = 32;

  private static final class Tally {
    long warps;
    long threads;
    long loads;
    long stores;
    long sectors;
    long conflicts;
    long divergences;
    long wastedSectors;
    long atomics;
    long atomicConflicts;
  }

  private final Tally[] tallies;
  private final long[] places = new long[GridShape.MAX_THREADS];
  private final long[] words = new long[Lanes.WARP];
  private final int[] wordsInBank = new int[BANKS];
  private Tally current = new Tally();

  Profiler(DecodedEntry program) {
    tallies = new Tally[program.code().length];
    for (int pc = 0; pc < tallies.length; pc++) tallies[pc] = new Tally();
  }

  static Profile merge(DecodedEntry program, List<Profiler> profilers) {
    Map<String, Map<Integer, Profile.Counts>> files = new TreeMap<>();
    Set<Statement.Site> counted = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int pc = 0; pc < program.code().length; pc++) {
      Statement.Site site = program.code()[pc].site();
      // A statement may decode to several instructions, of which the first counts.
      boolean first = counted.add(site);
      for (Profiler profiler : profilers) {
        Tally tally = profiler.tallies[pc];
        if (tally.warps == 0) continue;
        Profile.Counts counts =
            new Profile.Counts(
                first ? tally.warps : 0,
                first ? tally.threads : 0,
                tally.loads,
                tally.stores,
                tally.sectors,
                tally.conflicts,
                tally.divergences,
                tally.wastedSectors,
                tally.atomics,
                tally.atomicConflicts);
        if (counts.equals(Profile.Counts.NONE)) continue;
        files
            .computeIfAbsent(site.sourceFile(), file -> new TreeMap<>())
            .merge(site.sourceLine(), counts, Profile.Counts::plus);
      }
    }
    List<Profile.Line> lines = new ArrayList<>();
    files.forEach(
        (file, byLine) ->
            byLine.forEach((line, counts) -> lines.add(new Profile.Line(file, line, counts))));
    return new Profile(lines);
  }

  void instruction(int pc, Lanes lanes) {
    current = tallies[pc];
    current.threads += lanes.count();
    for (int warp = 0; warp < lanes.warpCount(); warp++) {
      if (lanes.warp(warp) != 0) current.warps++;
    }
  }

  /** The lanes have gone to these places from the present instruction. */
  void branch(List<Lanes> ways) {
    for (int warp = 0; warp < ways.get(0).warpCount(); warp++) {
      int taken = 0;
      for (Lanes way : ways) taken += way.warp(warp) != 0 ? 1 : 0;
      if (taken > 1) current.divergences++;
    }
  }

  void access(Access.Target target, boolean writes, long[] addresses, Lanes lanes) {
    if (target.width() == 0) return;
    // Shared memory serves 128 bytes a pass, so wide accesses go half or a quarter of a warp at a
    // time.
    int phase = Math.min(Lanes.WARP, 4 * BANKS / target.width());
    for (int warp = 0; warp < lanes.warpCount(); warp++) {
      int global = 0;
      for (int first = 0; first < Lanes.WARP; first += phase) {
        int shared = 0;
        for (int lane = warp * Lanes.WARP + first, end = lane + phase; lane < end; lane++) {
          if (!lanes.has(lane)) continue;
          long address = addresses[lane] + target.offset();
          Space space = spaceOf(target, address);
          if (space.isShared()) {
            words[shared++] = (address & 0xffff_ffffL) / 4;
          } else if (space == Space.GLOBAL || space == Space.GENERIC) {
            places[global++] = address;
          }
        }
        if (shared > 1) current.conflicts += passes(shared) - 1;
      }
      if (global > 0) globalAccess(writes, distinct(places, global), target.width());
    }
  }

  private static Space spaceOf(Access.Target target, long address) {
    return target.space() == Space.GENERIC ? Space.ofGeneric(address) : target.space();
  }

  /** Counts a warp's access to the first {@code count} places, which are sorted. */
  private void globalAccess(boolean writes, int count, int width) {
    int sectors = 1;
    for (int i = 1; i < count; i++) {
      if (places[i] >>> SECTOR_BITS != places[i - 1] >>> SECTOR_BITS) sectors++;
    }
    global(writes, sectors);
    // Bytes that lie side by side may start anywhere in a sector.
    int needed = ((count * width - 1) >> SECTOR_BITS) + 2;
    current.wastedSectors += Math.max(0, sectors - needed);
  }

  void atomic(Access.Target target, long[] addresses, Lanes lanes) {
    current.atomics += lanes.count();
    int global = 0;
    for (int warp = 0; warp < lanes.warpCount(); warp++) {
      int shared = 0;
      for (int rest = lanes.warp(warp); rest != 0; rest &= rest - 1) {
        long address = addresses[warp * Lanes.WARP + Integer.numberOfTrailingZeros(rest)];
        if (spaceOf(target, address + target.offset()).isShared()) {
          words[shared++] = address;
        } else {
          places[global++] = address;
        }
      }
      if (shared > 0) current.atomicConflicts += shared - distinct(words, shared);
    }
    if (global > 0) current.atomicConflicts += global - distinct(places, global);
  }

  /** One instruction's access to global memory. */
  void global(boolean writes, long touchedSectors) {
    current.sectors += touchedSectors;
    if (writes) {
      current.stores++;
    } else {
      current.loads++;
    }
  }

  /** Accesses are aligned, so two that share a bank in their first word share one in every word. */
  private int passes(int count) {
    Arrays.fill(wordsInBank, 0);
    int passes = 0;
    for (int i = distinct(words, count) - 1; i >= 0; i--)
      passes = Math.max(passes, ++wordsInBank[(int) (words[i] % BANKS)]);
    return passes;
  }

  /** Moves the distinct values to the front, and gives their number. */
  private static int distinct(long[] values, int count) {
    Arrays.sort(values, 0, count);
    int distinct = 1;
    for (int i = 1; i < count; i++) {
      if (values[i] != values[distinct - 1]) values[distinct++] = values[i];
    }
    return distinct;
  }
}
