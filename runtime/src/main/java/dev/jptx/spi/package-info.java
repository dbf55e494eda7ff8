/**
 * What generated launchers call. Programs do not use this package. Launchers live on in users'
 * jars, so it only ever grows, and each launcher states the format that it was written for.
 *
 * <p>For {@code @Kernel static void saxpy(float a, float[] x, FloatArray y)} in {@code Blas}:
 *
 * <pre>{@code
 * final class BlasLauncher {
 *   private final KernelHandle saxpy;
 *
 *   BlasLauncher(Device target) {
 *     this.saxpy = new Stub(0, "Blas.saxpy", "(F[FLdev/jptx/FloatArray;)V").on(target);
 *   }
 *
 *   void saxpy(Grid grid, float a, FloatArray x, FloatArray y) {
 *     this.saxpy.begin(grid).put(a).put(x).put(y).launch();
 *   }
 *
 *   void saxpy(Grid grid, float a, float[] x, float[] y) {
 *     this.saxpy.begin(grid).put(a).put(x).put(y).launch();
 *   }
 *
 *   private static final class Stub extends KernelStub {
 *     // A constructor, open and lookup; and bind, which picks a body by the kernel's number.
 *
 *     private static JvmBody body0(JvmArguments arguments) {
 *       float a = arguments.nextFloat();
 *       float[] x = arguments.next(float[].class);
 *       FloatArray y = arguments.next(FloatArray.class);
 *       return (row, width) -> {
 *         for (int i = 0; i < width; i++) {
 *           row.enter(i);
 *           Blas.saxpy(a, x, y);
 *         }
 *       };
 *     }
 *   }
 * }
 * }</pre>
 *
 * <p>The launcher checks nothing: the runtime refuses bad arguments, null included, by name. The
 * stub is a class, not a pair of lambdas, to keep start-up short. The loop is the launcher's so
 * that the JIT compiles one for each kernel, with the kernel inlined.
 */
@NullMarked
package dev.jptx.spi;

import org.jspecify.annotations.NullMarked;
