package eu.iv4xr.rl.environment.generic;

/** A value of a {@link OneOfSpace}: the index of an option, and a value of that option's space. */
public record Choice<V>(int index, V value) {}
