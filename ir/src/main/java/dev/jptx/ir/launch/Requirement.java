package dev.jptx.ir.launch;

/** {@code smaller <= larger}. A launch in which either overflows does not meet it. */
public record Requirement(Formula smaller, Formula larger) {
  boolean isAlwaysMet() {
    return !smaller.mayOverflow()
        && !larger.mayOverflow()
        && (smaller == larger || smaller.range().max() <= larger.range().min());
  }

  /** One that a small, ordinary launch misses would keep most launches from the fast entry. */
  boolean isPlausible() {
    return smaller.typical().isPresent()
        && larger.typical().isPresent()
        && smaller.typical().getAsLong() <= larger.typical().getAsLong();
  }
}
