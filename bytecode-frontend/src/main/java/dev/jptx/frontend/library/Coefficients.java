package dev.jptx.frontend.library;

/**
 * Constants and polynomials, as printed by {@code Derivation} in the test tree. A constant that
 * ends in {@code _LOW} or {@code _LOWEST} is what rounding has left of the one before it.
 */
public final class Coefficients {
  static final double ROUGH_LOG2_E = 0x1.71547p0;
  static final double LN_2 = 0x1.62e43p-1;
  static final double LN_2_LOW = -0x1.05c610ca86c39p-29;
  static final double LOG10_E = 0x1.bcb7b1526e50ep-2;
  static final double LOG10_E_LOW = 0x1.95355baaafad3p-57;
  static final double TWELFTH = 0x1.5555555555555p-4;
  static final double TWELFTH_LOW = 0x1.5555555555555p-58;
  static final double HALF_PI = 0x1.921fb54442d18p0;
  static final double HALF_PI_LOW = 0x1.1a62633145c07p-54;
  static final double HALF_PI_LOWEST = -0x1.f1976b7ed8fbcp-110;
  static final float FLOAT_LOG2_E = 0x1.715476p0f;
  static final float FLOAT_LOG2_E_LOW = 0x1.4ae0cp-26f;
  static final float FLOAT_LOG10_2 = 0x1.344136p-2f;
  static final float FLOAT_LOG10_2_LOW = -0x1.ec10cp-27f;
  static final float FLOAT_HALF_PI = 0x1.921fb6p0f;
  static final float FLOAT_HALF_PI_LOW = -0x1.777a5cp-25f;
  static final float FLOAT_HALF_PI_LOWEST = -0x1.ee59dap-50f;

  private Coefficients() {}

  /** e^x = 1 + x + x^2 P(x), within 2^-57.6 up to 0.347. */
  static double exp(double x) {
    double p = 0x1.adec3p-26;
    p = Math.fma(p, x, 0x1.28b06p-22);
    p = Math.fma(p, x, 0x1.71deep-19);
    p = Math.fma(p, x, 0x1.a019965f9ab71p-16);
    p = Math.fma(p, x, 0x1.a01a0149c62d4p-13);
    p = Math.fma(p, x, 0x1.6c16c185cdf34p-10);
    p = Math.fma(p, x, 0x1.1111111121d5ap-7);
    p = Math.fma(p, x, 0x1.555555554fecbp-5);
    p = Math.fma(p, x, 0x1.5555555555512p-3);
    return Math.fma(p, x, 0x1.000000000000cp-1);
  }

  /** e^x - 1 = x + x^2 / 2 + x^3 P(x), within 2^-61.5 up to 0.347. */
  static double expm1(double x) {
    double p = 0x1.1f061p-29;
    p = Math.fma(p, x, 0x1.af5f7p-26);
    p = Math.fma(p, x, 0x1.27e52p-22);
    p = Math.fma(p, x, 0x1.71ddf7effe669p-19);
    p = Math.fma(p, x, 0x1.a01a01885b33cp-16);
    p = Math.fma(p, x, 0x1.a01a01b00c989p-13);
    p = Math.fma(p, x, 0x1.6c16c16c1bb9ap-10);
    p = Math.fma(p, x, 0x1.111111110f648p-7);
    p = Math.fma(p, x, 0x1.555555555554bp-5);
    return Math.fma(p, x, 0x1.5555555555559p-3);
  }

  /** 2 atanh(x / 2) = x + x^3 P(x^2), within 2^-59.4 up to 0.3432. */
  static double log(double square) {
    double p = 0x1.2f14ap-18;
    p = Math.fma(p, square, 0x1.39a02p-16);
    p = Math.fma(p, square, 0x1.74665p-14);
    p = Math.fma(p, square, 0x1.c71c51ae4983p-12);
    p = Math.fma(p, square, 0x1.249249426f56fp-9);
    p = Math.fma(p, square, 0x1.999999997f31fp-7);
    return Math.fma(p, square, 0x1.5555555555595p-4);
  }

  /** 2 atanh(x / 2) = x + x^3 / 12 + x^5 P(x^2), within 2^-73.1 up to 0.3432. */
  static double preciseLog(double square) {
    double p = 0x1.eb3f3p-23;
    p = Math.fma(p, square, 0x1.de2d6p-21);
    p = Math.fma(p, square, 0x1.1120ep-18);
    p = Math.fma(p, square, 0x1.3b136175df6b3p-16);
    p = Math.fma(p, square, 0x1.745d1837eee17p-14);
    p = Math.fma(p, square, 0x1.c71c71c5710fep-12);
    p = Math.fma(p, square, 0x1.24924924930f8p-9);
    return Math.fma(p, square, 0x1.9999999999995p-7);
  }

  /** sin(x) = x - x^3 / 6 + x^5 P(x^2), within 2^-62.9 up to 0.7854. */
  static double sin(double square) {
    double p = -0x1.a54aap-41;
    p = Math.fma(p, square, 0x1.61148p-33);
    p = Math.fma(p, square, -0x1.ae643d0425cd4p-26);
    p = Math.fma(p, square, 0x1.71de3a3fe383ap-19);
    p = Math.fma(p, square, -0x1.a01a01a006aa6p-13);
    return Math.fma(p, square, 0x1.111111111108ap-7);
  }

  /** cos(x) = 1 - x^2 / 2 + x^4 P(x^2), within 2^-63.8 up to 0.7854. */
  static double cos(double square) {
    double p = -0x1.8fa0fp-37;
    p = Math.fma(p, square, 0x1.1ee9dp-29);
    p = Math.fma(p, square, -0x1.27e4f7ddf82d2p-22);
    p = Math.fma(p, square, 0x1.a01a019c6f3d2p-16);
    p = Math.fma(p, square, -0x1.6c16c16c14e7dp-10);
    return Math.fma(p, square, 0x1.555555555554ap-5);
  }

  /** asin(x) = x + x^3 P(x^2), within 2^-59.6 up to 0.5. */
  static double asin(double square) {
    double p = 0x1.0a6b2p-5;
    p = Math.fma(p, square, -0x1.553d9p-6);
    p = Math.fma(p, square, 0x1.61aaap-6);
    p = Math.fma(p, square, 0x1.ec588p-9);
    p = Math.fma(p, square, 0x1.60d0cp-7);
    p = Math.fma(p, square, 0x1.7598ap-7);
    p = Math.fma(p, square, 0x1.ca1d4p-7);
    p = Math.fma(p, square, 0x1.1c4a086cc64c5p-6);
    p = Math.fma(p, square, 0x1.6e8bdd951368ep-6);
    p = Math.fma(p, square, 0x1.f1c71aa00f0d4p-6);
    p = Math.fma(p, square, 0x1.6db6db71f741fp-5);
    p = Math.fma(p, square, 0x1.333333332e33cp-4);
    return Math.fma(p, square, 0x1.5555555555576p-3);
  }

  /** atan(x) = x + x^3 P(x^2), within 2^-59.3 up to 0.4143. */
  static double atan(double square) {
    double p = -0x1.24b4cp-6;
    p = Math.fma(p, square, 0x1.377f6p-5);
    p = Math.fma(p, square, -0x1.9caf5p-5);
    p = Math.fma(p, square, 0x1.df071p-5);
    p = Math.fma(p, square, -0x1.10eb2p-4);
    p = Math.fma(p, square, 0x1.3b110af0c8125p-4);
    p = Math.fma(p, square, -0x1.745cf8030e755p-4);
    p = Math.fma(p, square, 0x1.c71c70ddebebcp-4);
    p = Math.fma(p, square, -0x1.2492492296a42p-3);
    p = Math.fma(p, square, 0x1.9999999995469p-3);
    return Math.fma(p, square, -0x1.555555555553bp-2);
  }

  /** ln(1 + x) = x + x^2 P(x), within 2^-27.7 up to 0.4143. */
  static float floatLog(float x) {
    float p = -0x1.326758p-4f;
    p = Math.fma(p, x, 0x1.06c004p-3f);
    p = Math.fma(p, x, -0x1.0fa6b2p-3f);
    p = Math.fma(p, x, 0x1.22b784p-3f);
    p = Math.fma(p, x, -0x1.542234p-3f);
    p = Math.fma(p, x, 0x1.99a01ep-3f);
    p = Math.fma(p, x, -0x1.000434p-2f);
    p = Math.fma(p, x, 0x1.555558p-2f);
    return Math.fma(p, x, -0x1.fffff8p-2f);
  }

  /** 2 atanh(x) / ln 2 = 2x / ln 2 + x^3 P(x^2), within 2^-36.2 up to 0.1716. */
  static float floatPreciseLog2(float square) {
    float p = 0x1.5902a6p-2f;
    p = Math.fma(p, square, 0x1.a5cad6p-2f);
    p = Math.fma(p, square, 0x1.2776e8p-1f);
    return Math.fma(p, square, 0x1.ec709ep-1f);
  }

  /** tanh(x) = x + x^3 P(x^2), within 2^-27.7 up to 0.625. */
  static float floatTanh(float square) {
    float p = -0x1.7567ecp-8f;
    p = Math.fma(p, square, 0x1.52095ep-6f);
    p = Math.fma(p, square, -0x1.b8378p-5f);
    p = Math.fma(p, square, 0x1.1106fep-3f);
    return Math.fma(p, square, -0x1.555532p-2f);
  }

  /** sin(x) = x + x^3 P(x^2), within 2^-27.8 up to 0.792. */
  static float floatSin(float square) {
    float p = -0x1.992036p-13f;
    p = Math.fma(p, square, 0x1.1106cep-7f);
    return Math.fma(p, square, -0x1.555544p-3f);
  }

  /** cos(x) = 1 + x^2 P(x^2), within 2^-32.8 up to 0.792. */
  static float floatCos(float square) {
    float p = 0x1.99e12cp-16f;
    p = Math.fma(p, square, -0x1.6c0c1ap-10f);
    p = Math.fma(p, square, 0x1.55554ap-5f);
    return Math.fma(p, square, -0x1.0p-1f);
  }

  /** tan(x) = x + x^3 P(x^2), within 2^-25.5 up to 0.792. */
  static float floatTan(float square) {
    float p = 0x1.37f7d6p-7f;
    p = Math.fma(p, square, 0x1.7be2b4p-9f);
    p = Math.fma(p, square, 0x1.92749cp-6f);
    p = Math.fma(p, square, 0x1.b53f88p-5f);
    p = Math.fma(p, square, 0x1.112ff4p-3f);
    return Math.fma(p, square, 0x1.5554d4p-2f);
  }

  /** asin(x) = x + x^3 P(x^2), within 2^-27.6 up to 0.5. */
  static float floatAsin(float square) {
    float p = 0x1.58f46p-5f;
    p = Math.fma(p, square, 0x1.8caecep-6f);
    p = Math.fma(p, square, 0x1.747212p-5f);
    p = Math.fma(p, square, 0x1.330246p-4f);
    return Math.fma(p, square, 0x1.5555c8p-3f);
  }

  /** atan(x) = x + x^3 P(x^2), within 2^-25.6 up to 1.0. */
  static float floatAtan(float square) {
    float p = 0x1.747062p-9f;
    p = Math.fma(p, square, -0x1.06f59p-6f);
    p = Math.fma(p, square, 0x1.5dbd24p-5f);
    p = Math.fma(p, square, -0x1.338896p-4f);
    p = Math.fma(p, square, 0x1.b40856p-4f);
    p = Math.fma(p, square, -0x1.22ef6ap-3f);
    p = Math.fma(p, square, 0x1.99759cp-3f);
    return Math.fma(p, square, -0x1.5554cap-2f);
  }

  /** The bits of 1 / 2pi after the point, 64 at a time. */
  public static long turnsPerRadian(int index) {
    return switch (index) {
      case 0 -> 0x28BE60DB9391054AL;
      case 1 -> 0x7F09D5F47D4D3770L;
      case 2 -> 0x36D8A5664F10E410L;
      case 3 -> 0x7F9458EAF7AEF158L;
      case 4 -> 0x6DC91B8E909374B8L;
      case 5 -> 0x01924BBA82746487L;
      case 6 -> 0x3F877AC72C4A69CFL;
      case 7 -> 0xBA208D7D4BAED121L;
      case 8 -> 0x3A671C09AD17DF90L;
      case 9 -> 0x4E64758E60D4CE7DL;
      case 10 -> 0x272117E2EF7E4A0EL;
      case 11 -> 0xC7FE25FFF7816603L;
      case 12 -> 0xFBCBC462D6829B47L;
      case 13 -> 0xDB4D9FB3C9F2C26DL;
      case 14 -> 0xD3D18FD9A797FA8BL;
      case 15 -> 0x5D49EEB1FAF97C5EL;
      case 16 -> 0xCF41CE7DE294A4BAL;
      case 17 -> 0x9AFED7EC47E35742L;
      case 18 -> 0x1580CC11BF1EDAEAL;
      default -> 0;
    };
  }
}
