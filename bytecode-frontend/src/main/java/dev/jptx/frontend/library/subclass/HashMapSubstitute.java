package dev.jptx.frontend.library.subclass;

import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table with linear probing. Its order is not {@link HashMap}'s, so it cannot be iterated. */
@SuppressWarnings({"serial", "NullAway", "unchecked"}) // Keys and values may be null.
final class HashMapSubstitute<K, V> extends HashMap<K, V> {
  private static final int FIRST_CAPACITY = 16;

  /** Null until the first key. A free slot has 0, and the others are negative. */
  private int[] hashes;

  private Object[] keys;
  private Object[] values;
  private int count;

  /** How often a key has come or gone. */
  private int changes;

  HashMapSubstitute() {}

  HashMapSubstitute(int capacity) {
    if (capacity < 0) {
      throw new IllegalArgumentException("Illegal initial capacity: " + capacity);
    }
  }

  @Override
  public int size() {
    return count;
  }

  @Override
  public boolean containsKey(Object key) {
    return find(key) >= 0;
  }

  @Override
  public V get(Object key) {
    return getOrDefault(key, null);
  }

  @Override
  public V getOrDefault(Object key, V otherwise) {
    int slot = find(key);
    return slot < 0 ? otherwise : (V) values[slot];
  }

  @Override
  public V put(K key, V value) {
    int hash = hashOf(key);
    if (hashes == null || count >= hashes.length / 4 * 3) {
      grow();
    }
    int slot = probe(key, hash);
    if (hashes[slot] == 0) {
      hashes[slot] = hash;
      keys[slot] = key;
      count++;
      changes++;
    }
    V old = (V) values[slot];
    values[slot] = value;
    return old;
  }

  @Override
  public V remove(Object key) {
    int gap = find(key);
    if (gap < 0) {
      return null;
    }
    V old = (V) values[gap];
    int mask = hashes.length - 1;
    // A later key moves into the gap if its probe passes there.
    for (int slot = (gap + 1) & mask; hashes[slot] != 0; slot = (slot + 1) & mask) {
      if (((slot - hashes[slot]) & mask) >= ((slot - gap) & mask)) {
        set(gap, hashes[slot], keys[slot], values[slot]);
        gap = slot;
      }
    }
    set(gap, 0, null, null);
    count--;
    changes++;
    return old;
  }

  @Override
  public void clear() {
    hashes = null;
    count = 0;
    changes++;
  }

  @Override
  public HashMapSubstitute<K, V> clone() {
    HashMapSubstitute<K, V> copy = new HashMapSubstitute<>();
    if (hashes != null) {
      copy.hashes = hashes.clone();
      copy.keys = keys.clone();
      copy.values = values.clone();
      copy.count = count;
    }
    return copy;
  }

  @Override
  public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
    Objects.requireNonNull(function);
    return super.computeIfAbsent(key, k -> keepingKeys(() -> function.apply(k)));
  }

  @Override
  public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return super.computeIfPresent(key, keepingKeys(function));
  }

  @Override
  public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return super.compute(key, keepingKeys(function));
  }

  @Override
  public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
    return super.merge(key, value, keepingKeys(function));
  }

  private <A> BiFunction<A, V, V> keepingKeys(
      BiFunction<? super A, ? super V, ? extends V> function) {
    Objects.requireNonNull(function);
    return (a, old) -> keepingKeys(() -> function.apply(a, old));
  }

  /** Unlike {@code Map}'s own methods, {@code HashMap}'s let no function add or remove a key. */
  private V keepingKeys(Supplier<V> function) {
    int before = changes;
    V result = function.get();
    if (changes != before) {
      throw new ConcurrentModificationException();
    }
    return result;
  }

  /** A kernel has no identity hash codes, and needs none for an enum. */
  @SuppressWarnings("EnumOrdinal")
  private static int hashOf(@Nullable Object key) {
    int mixed =
        (key instanceof Enum<?> constant ? constant.ordinal() : Objects.hashCode(key)) * 0x9e3779b9;
    return (mixed ^ (mixed >>> 16)) | Integer.MIN_VALUE;
  }

  /** The key's slot, or -1. */
  private int find(@Nullable Object key) {
    int slot = hashes == null ? -1 : probe(key, hashOf(key));
    return slot < 0 || hashes[slot] == 0 ? -1 : slot;
  }

  /** The key's slot, or else the free one where it belongs. */
  private int probe(@Nullable Object key, int hash) {
    int mask = hashes.length - 1;
    int slot = hash & mask;
    while (hashes[slot] != 0 && !(hashes[slot] == hash && Objects.equals(key, keys[slot]))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void set(int slot, int hash, Object key, Object value) {
    hashes[slot] = hash;
    keys[slot] = key;
    values[slot] = value;
  }

  private void grow() {
    int[] oldHashes = hashes;
    Object[] oldKeys = keys;
    Object[] oldValues = values;
    int oldCapacity = oldHashes == null ? 0 : oldHashes.length;
    int capacity = Math.max(FIRST_CAPACITY, 2 * oldCapacity);
    hashes = new int[capacity];
    keys = new Object[capacity];
    values = new Object[capacity];
    for (int i = 0; i < oldCapacity; i++) {
      if (oldHashes[i] != 0) {
        int slot = oldHashes[i] & (capacity - 1);
        while (hashes[slot] != 0) {
          slot = (slot + 1) & (capacity - 1);
        }
        set(slot, oldHashes[i], oldKeys[i], oldValues[i]);
      }
    }
  }
}
