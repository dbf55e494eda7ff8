/** Where a local array lives. */
class LocalArrays {
  // has: 0 stack
  // has: 0 branch
  static void constantIndicesAfterUnrolling(int a, int[] out) {
    int[] powers = new int[16];
    powers[0] = a;
    for (int i = 1; i < powers.length; i++) {
      powers[i] = powers[i - 1] * a;
    }
    out[0] = powers[15];
  }

  // has: 0 stack
  // has: 2 select
  static void aShortOneWithAVariableIndex(int a, int b, int[] out) {
    out[0] = new int[] {a, b, 7}[a];
  }

  // has: 1 stack 64
  static void aLongerOneWithAVariableIndex(int a, int[] out) {
    int[] counts = new int[16];
    counts[a]++;
    out[0] = counts[3];
  }

  // has: 1 stack 8192
  static void aVariableLength(int a, int[] out) {
    out[0] = new int[a].length;
  }

  static int large(int a) {
    int[] counts = new int[16384];
    counts[a]++;
    return counts[3];
  }

  // has: 7 stack 65536
  static void justWithinLocalMemory(int a, int[] out) {
    out[0] = large(large(large(large(large(large(large(a)))))));
  }

  // refused: LOCAL_MEMORY
  static void beyondLocalMemory(int a, int[] out) {
    out[0] = large(large(large(large(large(large(large(large(a))))))));
  }
}
