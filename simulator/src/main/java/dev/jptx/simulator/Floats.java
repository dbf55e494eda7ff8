package dev.jptx.simulator;

/** The bits of f16, bf16, f32 and f64 values. */
final class Floats {
  private Floats() {}

  static float f32(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  static double f64(long bits) {
    return Double.longBitsToDouble(bits);
  }

  static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  static long bits(float value) {
    return Float.floatToRawIntBits(value) & 0xffff_ffffL;
  }

  /** The bits that f32 arithmetic gives: every NaN is the canonical one. */
  static long result(float value) {
    return Float.isNaN(value) ? 0x7fff_ffffL : bits(value);
  }

  static long infinity(Type format) {
    return format.signBit() - (1L << fractionBits(format));
  }

  static long flush(Type format, long bits) {
    return (bits & infinity(format)) == 0 ? bits & format.signBit() : bits;
  }

  static double widen(Type format, long bits) {
    if (format == Type.F64) return f64(bits);
    if (format != Type.F16) return f32(bits << (32 - format.bits));
    long magnitude = bits & 0x7fff;
    // Laid over an f32's fields, a finite f16 is short only of the difference between their biases.
    float value =
        magnitude < 0x7c00 ? f32(magnitude << 13) * 0x1p112f : f32((magnitude << 13) | 0x7f80_0000);
    return bits == magnitude ? value : -value;
  }

  static long narrow(Type format, double value, Rounding rounding) {
    if (format == Type.F64) return bits(value);
    if (Double.isNaN(value)) return format.signBit() - 1;
    long sign = bits(value) < 0 ? format.signBit() : 0;
    long infinity = infinity(format);
    if (Double.isInfinite(value)) return sign | infinity;
    int fraction = fractionBits(format);
    int leastExponent = format == Type.F16 ? -14 : -126;
    int exponent = Math.max(Math.getExponent(value), leastExponent);
    long units = (long) Math.abs(rounding.integral(Math.scalb(value, fraction - exponent)));
    // The leading one of the units, or a carry out of them, adds itself to the exponent.
    long magnitude = ((long) (exponent - leastExponent) << fraction) + units;
    return sign | Math.min(magnitude, rounding.truncates(value) ? infinity - 1 : infinity);
  }

  private static int fractionBits(Type format) {
    return format == Type.F64 ? 52 : format == Type.F32 ? 23 : format == Type.F16 ? 10 : 7;
  }
}
