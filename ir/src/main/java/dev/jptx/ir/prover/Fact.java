package dev.jptx.ir.prover;

import dev.jptx.ir.analysis.Polynomial;

/** Something known about a polynomial over true integers, in launches that meet the proof. */
record Fact(Kind kind, Polynomial value, Proof proof) {
  enum Kind {
    NON_NEGATIVE,
    /** Not negative either, but used only where no test bounds the symbol. */
    LAST_RESORT,
    /** Not negative either; one half of {@code dividend = quotient * divisor + remainder}. */
    DECOMPOSITION,
    NON_ZERO,
    /** A test that the prover cannot read restricts the symbol. The polynomial means nothing. */
    UNREAD,
    /** A test of some of the symbol's bits restricts it. The polynomial is their mask. */
    TESTED_BITS
  }

  static final Fact UNREAD = of(Kind.UNREAD, Bound.of(0));

  static Fact of(Kind kind, Bound bound) {
    return new Fact(kind, bound.value(), bound.proof());
  }

  static Fact nonNegative(Bound bound) {
    return of(Kind.NON_NEGATIVE, bound);
  }
}
