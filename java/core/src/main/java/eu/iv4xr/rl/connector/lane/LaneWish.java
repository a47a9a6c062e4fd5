package eu.iv4xr.rl.connector.lane;

/**
 * The lane that a client asks for.
 *
 * @param token random bytes, by which the client recognises the file
 * @param ringAlways whether each message is signalled through the kernel
 */
public record LaneWish(byte[] token, boolean ringAlways) {}
