/** What class files say, whatever the kernel: the hierarchy, and the shape of methods. */
@NullMarked
package dev.jptx.frontend.classfile;

import org.jspecify.annotations.NullMarked;
