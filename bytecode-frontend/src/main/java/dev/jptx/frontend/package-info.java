/**
 * Class files to SSA. It interprets bytecode abstractly and inlines each call as it is met, so that
 * calls and objects never reach the IR. Start at {@link dev.jptx.frontend.Frontend}.
 */
@NullMarked
package dev.jptx.frontend;

import org.jspecify.annotations.NullMarked;
