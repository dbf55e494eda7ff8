package dev.jptx.examples;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.bouncycastle.crypto.digests.SHA256Digest;

/** Hashes each chunk of some data with Bouncy Castle's SHA-256, as a backup program would. */
final class ChunkHashes {
  static final int HASH_BYTES = 32;

  private ChunkHashes() {}

  /** The last chunk may be shorter. */
  @Kernel
  static void hash(byte[] data, int chunkBytes, byte[] hashes) {
    int chunk = globalIdX();
    if (chunk < hashes.length / HASH_BYTES) {
      int start = chunk * chunkBytes;
      SHA256Digest digest = new SHA256Digest();
      digest.update(data, start, Math.min(chunkBytes, data.length - start));
      digest.doFinal(hashes, chunk * HASH_BYTES);
    }
  }

  static byte[] of(Device device, byte[] data, int chunkBytes) {
    int chunks = (data.length + chunkBytes - 1) / chunkBytes;
    byte[] hashes = new byte[chunks * HASH_BYTES];
    new ChunkHashesLauncher(device).hash(Grid.covering(chunks), data, chunkBytes, hashes);
    return hashes;
  }

  static void run(Device device) {
    byte[] data = new byte[1_000_000];
    new Random(1).nextBytes(data);
    int chunkBytes = 1024;
    byte[] hashes = of(device, data, chunkBytes);

    MessageDigest jdk = sha256();
    for (int start = 0, at = 0; start < data.length; start += chunkBytes, at += HASH_BYTES) {
      jdk.update(data, start, Math.min(chunkBytes, data.length - start));
      Check.that(
          Arrays.equals(jdk.digest(), Arrays.copyOfRange(hashes, at, at + HASH_BYTES)),
          "the chunk at " + start + " has the JDK's hash");
    }
    System.out.printf(
        "SHA-256: %,d chunks, of which the first has the hash %s...%n",
        hashes.length / HASH_BYTES, HexFormat.of().formatHex(hashes, 0, 8));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
