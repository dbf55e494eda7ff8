package dev.jptx.conformance.random;

import static java.util.stream.Collectors.joining;

import dev.jptx.Grid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A grid and arguments, on no device yet. Each argument depends only on the seed and its own name,
 * so a failing launch stays the same while its program shrinks.
 */
record Launch(int blocksX, int blocksY, List<Integer> block, Map<Parameter, Object> arguments) {
  /** Part of a Java array, which stands for an allocation. Views of one array overlap. */
  record View(Object whole, String owner, int from, int length) {
    @Override
    public String toString() {
      return "%s[%s, +%s)".formatted(owner, from, length);
    }
  }

  /** Elements on either side of a view, which must stay as they are. */
  private static final int MARGIN = 32;

  private static final int LONGEST_WALK = 140;

  static Launch of(Program program, List<Parameter> parameters, int number) {
    return new Planner(program, number).plan(parameters);
  }

  Grid grid() {
    return Grid.blocks(blocksX, blocksY).blockSize(block.get(0), block.get(1));
  }

  int threads() {
    return blocksX * blocksY * block.get(0) * block.get(1);
  }

  View view(Parameter array) {
    return (View) arguments.get(array);
  }

  Launch withLength(Parameter array, int length) {
    Map<Parameter, Object> changed = new LinkedHashMap<>(arguments);
    View view = view(array);
    changed.put(array, new View(view.whole, view.owner, view.from, length));
    return new Launch(blocksX, blocksY, block, changed);
  }

  @Override
  public String toString() {
    return arguments.entrySet().stream()
        .map(one -> one.getKey().name() + " = " + one.getValue())
        .collect(joining(", ", grid() + ": ", ""));
  }

  private static final class Planner {
    private final Program program;
    private final long seed;
    private final Map<String, Object> wholes = new LinkedHashMap<>();

    /** The first launch of each program is the kind that the wide entry hopes for. */
    private final boolean tidy;

    private final int n;
    private final int rows;
    private final int blocksX;
    private final int blocksY;
    private final int room;
    private final boolean overlaps;

    Planner(Program program, int number) {
      this.program = program;
      seed = program.seed() * 1009 + number;
      tidy = number == 0;
      SplittableRandom random = randomFor("grid");
      Family family = program.family();
      List<Integer> block = program.style().block();
      int size = size(random);
      n = tidy && random.nextBoolean() ? size & -16 : size;
      rows =
          switch (family) {
            case PLANE -> tidy ? random.nextInt(14, 24) : random.nextInt(1, 20);
            case PRODUCTS -> random.nextInt(tidy ? 32 : 14, 40);
            default -> 1;
          };
      blocksX =
          switch (family) {
            case SOLO -> 1;
            case STRIDED, COOPERATIVE -> random.nextInt(1, 3);
            default -> Math.max(1, blocks(n, block.get(0)) + (int) pick(random, 0, 0, 0, 1, -1));
          };
      blocksY = blocks(rows, block.get(1));
      int threads = Math.max(n, blocksX * block.get(0)) * (rows + 1);
      room =
          switch (family) {
            case STREAM, IN_PLACE, FORKS, PLANE, STRIDED -> threads + 1024;
            case RECORDS, SWEEPS, PRODUCTS -> 2 * threads + 1024;
            case WALKS -> (LONGEST_WALK + 8) * (threads / 2 + 64);
            case SOLO -> 1024;
            default -> Math.max(1024, 21 * threads + 64);
          };
      overlaps = (family == Family.SOLO || family == Family.IN_PLACE) && !tidy;
    }

    /** Several elements for each thread take up to 2048 threads on the simulator. */
    private int size(SplittableRandom random) {
      if (!tidy && random.nextInt(12) == 0) {
        return random.nextInt(-1, 3);
      }
      return switch (program.family()) {
        case STREAM, IN_PLACE, RECORDS, FORKS ->
            tidy ? random.nextInt(2048, 2200) : random.nextInt(1, 700);
        case SWEEPS -> tidy ? random.nextInt(512, 600) : random.nextInt(1, 600);
        case PLANE -> tidy ? random.nextInt(64, 160) : random.nextInt(1, 70);
        case WALKS -> random.nextInt(tidy ? 33 : 1, 70);
        case PRODUCTS -> random.nextInt(tidy ? 32 : 24, 50);
        case STRIDED -> random.nextInt(tidy ? 100 : 1, 700);
        case SOLO -> random.nextInt(tidy ? 16 : 1, 90);
        default -> random.nextInt(tidy ? 16 : 1, 36);
      };
    }

    private static int blocks(int threads, int block) {
      return (threads + block - 1) / block;
    }

    Launch plan(List<Parameter> parameters) {
      Map<Parameter, Object> arguments = new LinkedHashMap<>();
      for (Parameter parameter : parameters) {
        SplittableRandom random = randomFor(parameter.name());
        arguments.put(
            parameter,
            switch (parameter.role()) {
              case "Size" -> sized(parameter, random);
              case "Arg" -> Values.one(parameter.type(), random);
              default -> view(parameter, random);
            });
      }
      return new Launch(blocksX, blocksY, program.style().block(), arguments);
    }

    private Number sized(Parameter parameter, SplittableRandom random) {
      boolean wide = parameter.type().equals("%id") && dialect() == Dialect.LONG_INDICES;
      long most = wide && random.nextBoolean() ? Long.MAX_VALUE : Integer.MAX_VALUE;
      long value =
          switch (parameter.name()) {
            case "n" -> n;
            case "rows" -> rows;
            case "pitch" -> tidy ? 16 : random.nextInt(8, 21);
            case "m" -> tidy ? pick(random, 4, 16, 20, 32) : random.nextInt(-2, 40);
            case "walk" -> tidy ? pick(random, 64, 68, 128) : random.nextInt(56, LONGEST_WALK);
            case "step" ->
                tidy || random.nextInt(3) > 0
                    ? random.nextInt(1, 5)
                    : pick(random, 0, -1, -1, -4, 1 << 26, 1 << 30, most, (1L << 32) + 1);
            default ->
                pick(
                    random,
                    0,
                    4,
                    -3,
                    most - 40,
                    most - 8,
                    -most - 1,
                    -most + 2,
                    1L << 32,
                    9 - (1L << 32));
          };
      return wide ? (Number) value : (Number) (int) value;
    }

    private View view(Parameter array, SplittableRandom random) {
      // Plain accesses would race with atomic ones, and with each thread's digest.
      boolean shares =
          overlaps
              && (array.role().matches("In|Other|Out|Spare") || program.family() == Family.SOLO)
              && random.nextInt(4) > 0;
      String owner = shares ? array.type() + "s" : array.name();
      Object whole = wholes.computeIfAbsent(owner, name -> fill(array, owner));
      if (shares && (dialect() == Dialect.JAVA_ARRAYS || program.family() != Family.SOLO)) {
        return new View(whole, owner, 0, room);
      }
      // The reference cannot misalign a Java array for an explicit 128-bit access.
      boolean aligned =
          tidy || (dialect() == Dialect.JAVA_ARRAYS && program.source("").contains("4.load("));
      int from = (int) (aligned ? pick(random, 0, 16) : pick(random, 0, 0, 16, 1, 2, 3, 4, 8));
      int length =
          tidy ? room & -16 : (int) pick(random, room, room, room, room - 1, (long) n * rows);
      return new View(whole, owner, from, Math.max(0, length));
    }

    private Object fill(Parameter array, String owner) {
      SplittableRandom random = randomFor(owner + " contents");
      if (!owner.equals("intPicks") && !(owner.equals("ints") && random.nextBoolean())) {
        return Values.array(array.type(), room + MARGIN, random);
      }
      int[] picks = random.ints(room + MARGIN, 0, Math.max(1, n)).toArray();
      if (!tidy && random.nextInt(3) == 0) {
        picks[random.nextInt(40)] = (int) pick(random, -1, room, Integer.MIN_VALUE, 1 << 30);
      }
      return picks;
    }

    private Dialect dialect() {
      return program.style().dialect();
    }

    private SplittableRandom randomFor(String name) {
      return new SplittableRandom(new SplittableRandom(seed).nextLong() ^ name.hashCode());
    }

    private static long pick(SplittableRandom random, long... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
