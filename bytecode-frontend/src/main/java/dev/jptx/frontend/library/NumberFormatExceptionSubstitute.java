package dev.jptx.frontend.library;

/** The factories that the JDK's parsers call. They are not public, so the host cannot call them. */
final class NumberFormatExceptionSubstitute {
  private NumberFormatExceptionSubstitute() {}

  static NumberFormatException forInputString(String text, int radix) {
    return new NumberFormatException(
        "For input string: \"" + text + (radix == 10 ? "\"" : "\" under radix " + radix));
  }

  static NumberFormatException forCharSequence(CharSequence text, int begin, int end, int error) {
    return new NumberFormatException(
        "Error at index " + (error - begin) + " in: \"" + text.subSequence(begin, end) + "\"");
  }
}
