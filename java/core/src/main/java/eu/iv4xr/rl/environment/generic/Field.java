package eu.iv4xr.rl.environment.generic;

import java.util.function.Function;

/** One part of a dict or a tuple: its name, how to get it from the whole, and its space. */
public record Field<T, V>(String name, Function<T, V> getter, RLSpace<V> space) {}
