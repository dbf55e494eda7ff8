/**
 * What the processor gives the frontend and gets back. The work is done in the subpackages, each of
 * which uses only those after it: {@code interpreter}, {@code recursion}, {@code calls}, {@code
 * arrays}, {@code objects}, {@code host}, {@code machine}, {@code constants}, {@code state}, {@code
 * recipe}, {@code classfile}. They interpret bytecode abstractly and inline each call, so calls and
 * objects never reach the IR.
 */
@NullMarked
package dev.jptx.frontend;

import org.jspecify.annotations.NullMarked;
