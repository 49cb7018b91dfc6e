package io.saltload.sort;

/**
 * An entry of a key list.
 *
 * @param load its position in {@link Batch#knownLoads}
 * @param columns as in {@link Row.Written}
 */
public record KnownKey(int load, byte[] key, byte[] columns) {}
