package dev.jptx.conformance.random;

import dev.jptx.conformance.random.Library.Cell;
import dev.jptx.conformance.random.Library.Mode;
import dev.jptx.conformance.random.Library.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The object that a program gets as {@code host}. Its parts may be shared, short or null. */
public final class Host {
  public sealed interface Figure {
    int area(int scale);
  }

  public record Square(int side) implements Figure {
    @Override
    public int area(int scale) {
      return side * side * scale;
    }
  }

  public record Line() implements Figure {
    @Override
    public int area(int scale) {
      return 0;
    }
  }

  /** Each run needs a host of its own, since programs write to its rows. */
  record Recipe(long seed, int room, boolean tidy) {}

  public int scale;
  public Mode mode;
  public Figure figure;
  public Cell cell;
  public final Cell[] cells = new Cell[4];
  public final Point[] points = new Point[4];
  public final int[][] rows = new int[4][];
  public final int[][] jagged = new int[4][];
  public final double[][] weights = new double[4][];
  public final List<Integer> list;
  public final Map<Integer, Integer> map;

  Host(Recipe recipe) {
    SplittableRandom random = new SplittableRandom(recipe.seed);
    scale = (int) Values.one("int", random);
    mode = random.nextBoolean() ? Mode.HALVE : Mode.NEGATE;
    figure = random.nextBoolean() ? new Square(random.nextInt()) : new Line();
    list = new ArrayList<>(random.ints(recipe.tidy ? 4 : random.nextInt(3, 6)).boxed().toList());
    map = Map.of(random.nextInt(4), random.nextInt(), random.nextInt(4, 8), random.nextInt());
    Arrays.setAll(points, i -> new Point(random.nextInt(), i));
    fill(cells, recipe, random, length -> new Cell(random.nextInt()));
    fill(rows, recipe, random, length -> (int[]) Values.array("int", length, random));
    fill(jagged, recipe, random, length -> (int[]) Values.array("int", length, random));
    fill(weights, recipe, random, length -> random.doubles(Math.min(length, 3)).toArray());
    cell = random.nextBoolean() ? cells[0] : new Cell(random.nextInt());
    cell.link = cells[random.nextInt(4)];
  }

  /** All that a program may have written. */
  int[] written() {
    return Stream.of(rows).filter(Objects::nonNull).flatMapToInt(Arrays::stream).toArray();
  }

  private static <T> void fill(
      T[] parts, Recipe recipe, SplittableRandom random, IntFunction<T> ofLength) {
    parts[0] = ofLength.apply(recipe.room);
    for (int i = 1; i < parts.length; i++) {
      parts[i] =
          switch (random.nextInt(recipe.tidy ? 2 : 0, 12)) {
            case 0 -> null;
            case 1 -> ofLength.apply(random.nextInt(40));
            case 2, 3, 4 -> parts[random.nextInt(i)];
            default -> ofLength.apply(recipe.room - random.nextInt(8));
          };
    }
  }
}
