package dev.jptx.frontend.state;

import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.recipe.RecipeTerm;
import java.util.List;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** All that is known of an object apart from its fields. Objects of equal kinds can merge. */
public sealed interface Kind {
  /** The descriptor of the object's class. */
  String type();

  default boolean isImmutable() {
    return true;
  }

  /** Whether its methods are those of the class that {@link #type} names. */
  default boolean hasOwnClass() {
    return this instanceof Instance || this instanceof InputObject;
  }

  /** An object of a class whose bytecode is at hand. Its fields are that class's. */
  record Instance(String type, boolean isImmutable) implements Kind {}

  /** Its field is the primitive. */
  record Box(PrimitiveType primitive) implements Kind {
    @Override
    public String type() {
      return primitive.boxType();
    }
  }

  /** Its field is the ordinal. */
  record EnumConstant(String type) implements Kind {}

  /** The case that each ordinal of an enum has in a switch. It has no fields. */
  record SwitchMap(List<Integer> cases) implements Kind {
    @Override
    public String type() {
      return "[I";
    }
  }

  /** Its fields are what it captures. */
  record Lambda(String type, InvokeDynamicInsnNode site) implements Kind {}

  /** A local array in registers. Its fields are its elements. */
  record LocalArray(String type, int length) implements Kind {
    @Override
    public boolean isImmutable() {
      return false;
    }
  }

  /** A Java array or a device array, in memory. Its fields are an address and a length. */
  record MemoryArray(String type, ElementLayout element, Space space) implements Kind {}

  enum Space {
    GLOBAL,
    /** The thread's memory, at a place that is the array's alone. */
    LOCAL,
    /** The thread's stack. Such an array has more fields, which say where on it. */
    STACK,
    SHARED;

    /** Whether it is the thread's own. */
    public boolean isLocal() {
      return this == LOCAL || this == STACK;
    }
  }

  /** It stays on the host. If its path enters a table, its field is its index in the columns. */
  sealed interface OnHost extends Kind {
    HostPath path();
  }

  /**
   * An object whose fields the launch reads.
   *
   * @param type its class, or one of which it overrides nothing that the kernel calls
   * @param declared the type that it was read as; empty if its class is certain
   */
  record InputObject(String type, HostPath path, String declared) implements OnHost {}

  /**
   * An array of such objects, or a collection in the guise of one.
   *
   * @param step what leads to its elements
   */
  record InputTable(String type, HostPath path, String step) implements OnHost {}

  /** A value that only the host can make, by a recipe. Its fields are the recipe's values. */
  record HostValue(String type, RecipeTerm recipe) implements Kind {}

  /**
   * An object of the host's that can change.
   *
   * @param isExact false if it may be of a subtype, or null
   */
  record HostObject(String type, boolean isExact) implements Kind {
    /** The field that holds a {@link HostValue} for what it is now. */
    public static final int RECIPE = 0;

    /** The field that holds the number of the place where an exception was made. */
    public static final int SITE = 1;

    /** The first of the fields that an exception's class declares, if the kernel made it. */
    public static final int DECLARED = 2;

    @Override
    public boolean isImmutable() {
      return false;
    }
  }
}
