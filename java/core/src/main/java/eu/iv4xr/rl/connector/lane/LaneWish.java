package eu.iv4xr.rl.connector.lane;

/**
 * The lane that a client asks for.
 *
 * @param token random bytes, by which the client recognises the file
 * @param ringAlways whether each message is signalled through the kernel
 * @param banks how many more frames there are for observations, which the client can keep uncopied
 */
public record LaneWish(byte[] token, boolean ringAlways, int banks) {}
