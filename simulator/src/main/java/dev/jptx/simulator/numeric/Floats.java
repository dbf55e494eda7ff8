package dev.jptx.simulator.numeric;

/** The bits of e4m3, e5m2, f16, bf16, f32 and f64 values. */
public final class Floats {
  private Floats() {}

  public static float f32(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  public static double f64(long bits) {
    return Double.longBitsToDouble(bits);
  }

  public static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  public static long bits(float value) {
    return Float.floatToRawIntBits(value) & 0xffff_ffffL;
  }

  /** The bits that f32 arithmetic gives: every NaN is the canonical one. */
  public static long result(float value) {
    return Float.isNaN(value) ? 0x7fff_ffffL : bits(value);
  }

  public static long infinity(PtxType format) {
    return format.signBit() - (1L << fractionBits(format));
  }

  /** The bits of the largest finite value. Only NaN's lie above those of e4m3. */
  public static long largest(PtxType format) {
    return format == PtxType.E4M3 ? 0x7e : infinity(format) - 1;
  }

  public static long flush(PtxType format, long bits) {
    return (bits & infinity(format)) == 0 ? bits & format.signBit() : bits;
  }

  public static double widen(PtxType format, long bits) {
    if (format == PtxType.F64) return f64(bits);
    if (format == PtxType.E5M2) return widen(PtxType.F16, bits << 8);
    if (format == PtxType.E4M3)
      return (bits & 0x7f) == 0x7f
          ? Double.NaN
          : widen(PtxType.F16, (bits & 0x80) << 8 | (bits & 0x7f) << 7) * 0x1p8;
    if (format != PtxType.F16) return f32(bits << (32 - format.bits));
    long magnitude = bits & 0x7fff;
    // In an f32's fields, a finite f16 needs only scaling by the difference of the exponent biases.
    float value =
        magnitude < 0x7c00 ? f32(magnitude << 13) * 0x1p112f : f32((magnitude << 13) | 0x7f80_0000);
    return bits == magnitude ? value : -value;
  }

  public static long narrow(PtxType format, double value, Rounding rounding) {
    if (format == PtxType.F64) return bits(value);
    if (Double.isNaN(value)) return format.signBit() - 1;
    long sign = bits(value) < 0 ? format.signBit() : 0;
    long infinity = largest(format) + 1;
    if (Double.isInfinite(value)) return sign | infinity;
    int fraction = fractionBits(format);
    int leastExponent = 2 - (1 << (format.bits - fraction - 2));
    int exponent = Math.max(Math.getExponent(value), leastExponent);
    long units = (long) Math.abs(rounding.integral(Math.scalb(value, fraction - exponent)));
    // The significand's leading one, or a carry out of it, increments the exponent.
    long magnitude = ((long) (exponent - leastExponent) << fraction) + units;
    return sign | Math.min(magnitude, rounding.truncates(value) ? infinity - 1 : infinity);
  }

  private static int fractionBits(PtxType format) {
    return switch (format) {
      case F64 -> 52;
      case F32 -> 23;
      case F16 -> 10;
      case E4M3 -> 3;
      case E5M2 -> 2;
      default -> 7;
    };
  }
}
