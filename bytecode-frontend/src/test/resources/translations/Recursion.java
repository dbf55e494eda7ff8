class Recursion {
  static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  // Three calls each store where to return, and two keep one value.
  // has: 1 stack 8192
  // has: 6 store
  static void aFrameHoldsOnlyWhatIsLive(int a, int[] out) {
    out[0] = fib(a);
  }

  static void clear(int[] a, int low, int high) {
    if (high - low > 1) {
      clear(a, low, (low + high) / 2);
      a[low] = 0;
      clear(a, (low + high) / 2, high);
    }
  }

  // has: 0 store address
  static void anArrayThatIsAlwaysTheSameIsNotSaved(int a, int[] out) {
    clear(out, 0, a);
  }

  static int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
  }

  // has: 0 stack
  static void tailCallsAndConstantDepthsNeedNoStack(int a, int[] out) {
    out[0] = gcd(a, out[1]) + fib(9);
  }

  // has: 0 select
  static void loopsOverBoxesUnroll(int a, int[] out) {
    Integer[] boxes = {a, 3, out[0], 5};
    for (int i = 0; i < boxes.length; i++) {
      for (int j = 0; j < i; j++) {
        out[i] += boxes[i] * boxes[j];
      }
    }
  }
}
