/** A throw that is caught is a jump. Any other is a check. */
class Handlers {
  // has: 1 ArithmeticException
  // has: 0 branch
  static void noHandler(int a, int[] out) {
    out[0] = 100 / a;
  }

  // has: 1 ArithmeticException
  // has: 0 branch
  static void aHandlerOfAnotherClassCostsNothing(int a, int[] out) {
    try {
      out[0] = 100 / a;
    } catch (IllegalStateException e) {
      out[0] = Runtime.getRuntime().availableProcessors();
    }
  }

  // has: 0 ArithmeticException
  // has: 1 ArrayIndexOutOfBoundsException
  static void caught(int a, int[] out) {
    int quotient;
    try {
      quotient = 100 / a;
    } catch (ArithmeticException e) {
      quotient = 0;
    }
    out[0] = quotient;
  }

  // has: 2 print
  // has: 1 ArithmeticException
  static void finallyRunsOnBothPaths(int a) {
    try {
      int unused = 100 / a;
    } finally {
      System.out.println("done");
    }
  }

  // has: 2 ArithmeticException
  static void aRethrownExceptionHasACheckForEachLine(int a, int b) {
    try {
      int first = 100 / a;
      int second = 100 / b;
    } finally {
      System.out.println("done");
    }
  }

  // refused: CATCH
  static void theClassOfACauseIsUnknown(int a, int[] out) throws Throwable {
    try {
      throw new Error(new ArithmeticException()).getCause();
    } catch (ArithmeticException e) {
      out[0] = 1;
    }
  }

  // refused: CATCH
  static void soACastOfItCannotBeChecked(int a, int[] out) {
    try {
      ArithmeticException cause = (ArithmeticException) new Error(new Error()).getCause();
    } catch (ClassCastException e) {
      out[0] = 1;
    }
  }
}
