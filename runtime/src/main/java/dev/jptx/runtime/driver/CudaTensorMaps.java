package dev.jptx.runtime.driver;

import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Has the NVIDIA driver encode tensor maps. */
final class CudaTensorMaps {
  private CudaTensorMaps() {}

  @SuppressWarnings("EnumOrdinal") // The types are declared in the header's order.
  static byte[] encode(Context context, TiledTensor tensor) {
    int rank = tensor.extents().size();
    int[] everyElement = new int[rank];
    Arrays.fill(everyElement, 1);
    long[] strides = tensor.strides().stream().mapToLong(Long::longValue).toArray();
    ByteBuffer map =
        ByteBuffer.allocateDirect(2 * TiledTensor.MAP_BYTES).alignedSlice(TiledTensor.MAP_BYTES);
    context.enter();
    Context.check(
        "cuTensorMapEncodeTiled",
        LibCuda.cuTensorMapEncodeTiled(
            Context.addressOf(map),
            tensor.type().ordinal(),
            rank,
            tensor.address(),
            tensor.extents().stream().mapToLong(Long::longValue).toArray(),
            Arrays.copyOf(strides, rank), // Never empty, so never a null pointer.
            tensor.box().stream().mapToInt(Integer::intValue).toArray(),
            everyElement,
            LibCuda.TENSOR_MAP_INTERLEAVE_NONE,
            swizzle(tensor.swizzleBytes()),
            LibCuda.TENSOR_MAP_L2_PROMOTION_L2_128B,
            LibCuda.TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    byte[] bytes = new byte[TiledTensor.MAP_BYTES];
    map.get(bytes);
    return bytes;
  }

  private static int swizzle(int bytes) {
    return switch (bytes) {
      case 32 -> LibCuda.TENSOR_MAP_SWIZZLE_32B;
      case 64 -> LibCuda.TENSOR_MAP_SWIZZLE_64B;
      case 128 -> LibCuda.TENSOR_MAP_SWIZZLE_128B;
      default -> LibCuda.TENSOR_MAP_SWIZZLE_NONE;
    };
  }
}
