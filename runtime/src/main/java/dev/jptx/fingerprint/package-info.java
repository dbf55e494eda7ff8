/**
 * Fingerprints of class files. Programs do not use this package. The processor's jar has a copy, so
 * that the build and the runtime compute them with the same code.
 *
 * <p>They live on in users' jars, so what they cover is part of the format. They are computed at a
 * kernel's first launch, so this code avoids lambdas, regular expressions and string concatenation,
 * whose first use takes milliseconds.
 */
@NullMarked
package dev.jptx.fingerprint;

import org.jspecify.annotations.NullMarked;
