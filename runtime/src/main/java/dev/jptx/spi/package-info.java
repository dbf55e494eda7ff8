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
 *   BlasLauncher(Device device) {
 *     this.saxpy =
 *         new KernelStub(1, "Blas.saxpy", "(F[FLdev/jptx/FloatArray;)V") {
 *           public InputStream open(String name) {
 *             return BlasLauncher.class.getResourceAsStream(name);
 *           }
 *
 *           public MethodHandles.Lookup lookup() {
 *             return MethodHandles.lookup();
 *           }
 *
 *           public JvmBody bind(JvmArguments arguments) {
 *             float a = arguments.nextFloat();
 *             float[] x = arguments.next(float[].class);
 *             FloatArray y = arguments.next(FloatArray.class);
 *             return (row, width) -> {
 *               for (int i = 0; i < width; i++) {
 *                 row.enter(i);
 *                 Blas.saxpy(a, x, y);
 *               }
 *             };
 *           }
 *         }.on(device);
 *   }
 *
 *   void saxpy(Grid grid, float a, FloatArray x, FloatArray y) {
 *     this.saxpy.begin(grid).put(a).put(x).put(y).launch();
 *   }
 *
 *   void saxpy(Grid grid, float a, float[] x, float[] y) {
 *     this.saxpy.begin(grid).put(a).put(x).put(y).launch();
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
