package dev.jptx;

import dev.jptx.spi.KernelStub;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** Reaches the classes that a kernel names, and their private members, as its launcher can. */
final class UserCode {
  private final KernelStub stub;

  UserCode(KernelStub stub) {
    this.stub = stub;
  }

  Class<?> named(String binaryName) throws ClassNotFoundException {
    return Class.forName(binaryName, false, stub.getClass().getClassLoader());
  }

  Class<?> type(String descriptor) {
    return methodType("()".concat(descriptor)).returnType();
  }

  MethodType methodType(String descriptor) {
    return MethodType.fromMethodDescriptorString(descriptor, stub.getClass().getClassLoader());
  }

  MethodHandle getter(Field field) throws IllegalAccessException {
    return lookupIn(field.getDeclaringClass()).unreflectGetter(field);
  }

  /** Finds all members of {@code type}, or the public ones if its module hides the others. */
  MethodHandles.Lookup lookupIn(Class<?> type) {
    MethodHandles.Lookup launcher = stub.lookup();
    if (!isOpen(type)) {
      return MethodHandles.publicLookup();
    }
    try {
      return MethodHandles.privateLookupIn(type, launcher);
    } catch (IllegalAccessException unread) {
      return MethodHandles.publicLookup();
    }
  }

  private boolean isOpen(Class<?> type) {
    return !type.isArray()
        && type.getModule().isOpen(type.getPackageName(), stub.getClass().getModule());
  }
}
