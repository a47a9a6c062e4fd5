package eu.iv4xr.rl.environment.generic;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** A record of everything that can change in an object graph, to compare with a later one. */
final class Imprint {
  /** Containers that hold their elements themselves. Any other may be a view of a live one. */
  private static final Set<Class<?>> OWNERS =
      Set.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          PriorityQueue.class,
          HashSet.class,
          LinkedHashSet.class,
          EnumSet.noneOf(RenderMode.class).getClass(),
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          EnumMap.class);

  private record Node(Object value, Type declared, String place) {}

  private final List<Object> contents = new ArrayList<>();
  private final List<String> places = new ArrayList<>();
  private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Object> mutable = new ArrayList<>();
  private final Deque<Node> pending = new ArrayDeque<>();
  private boolean conclusive = true;

  Imprint(Object root) {
    pending.add(new Node(root, Object.class, "the state itself"));
    while (!pending.isEmpty()) {
      visit(pending.remove());
    }
  }

  /** The first field whose contents differ in a later imprint of the same object. */
  Optional<String> changeIn(Imprint later) {
    for (int i = 0; i < contents.size(); i++) {
      if (i == later.contents.size()
          || !Objects.deepEquals(contents.get(i), later.contents.get(i))) {
        return Optional.of(places.get(i));
      }
    }
    return Optional.empty();
  }

  /**
   * Whether the two graphs are shown to be separate copies: they share nothing mutable, hold no
   * view, and have no null or empty container where something mutable could appear later.
   */
  boolean isSeparateFrom(Imprint other) {
    return conclusive && other.conclusive && mutable.stream().noneMatch(other.visited::contains);
  }

  private void visit(Node node) {
    Object value = node.value();
    if (value == null) {
      conclusive &= Mutability.alwaysFrozen(node.declared());
      note(null, node);
      return;
    }
    Mutability kind = Mutability.of(value.getClass());
    if (kind.frozen()) {
      note(value, node);
    } else if (visited.add(value)) {
      note(value.getClass(), node);
      boolean fixedContainer =
          value instanceof Optional
              || value.getClass().getName().startsWith("java.util.ImmutableCollections$");
      if (kind.assignable() || (kind.opaque() && !fixedContainer)) {
        mutable.add(value);
      }
      if (value.getClass().isArray()) {
        visitArray(node);
      } else if (kind.opaque()) {
        conclusive &= fixedContainer || OWNERS.contains(value.getClass());
        visitOpaque(node);
      }
      for (var field : kind.fields()) {
        pending.add(
            new Node(
                Reflection.call(() -> field.get(value)), field.getGenericType(), field.getName()));
      }
    }
  }

  private void visitArray(Node node) {
    Class<?> element = node.value().getClass().getComponentType();
    if (node.value() instanceof Object[] items) {
      visitAll(Arrays.asList(items), element, node);
    } else {
      int length = Array.getLength(node.value());
      Object copy = Array.newInstance(element, length);
      System.arraycopy(node.value(), 0, copy, 0, length);
      note(copy, node);
    }
  }

  private void visitOpaque(Node node) {
    Object value = node.value();
    if (value instanceof Collection<?> items) {
      visitAll(items, argument(node, 0), node);
    } else if (value instanceof Map<?, ?> map) {
      visitAll(map.keySet(), argument(node, 0), node);
      visitAll(map.values(), argument(node, 1), node);
    } else if (value instanceof Optional<?> optional) {
      visitAll(optional.stream().toList(), argument(node, 0), node);
    } else if (value instanceof AtomicReference<?> reference) {
      pending.add(new Node(reference.get(), argument(node, 0), node.place()));
    } else {
      // Counters, builders, buffers and points show their contents through one of these two.
      note(value.hashCode(), node);
      note(value.toString(), node);
    }
  }

  private void visitAll(Collection<?> items, Type element, Node node) {
    note(items.size(), node);
    conclusive &= !items.isEmpty() || Mutability.alwaysFrozen(element);
    for (Object item : items) {
      pending.add(new Node(item, element, node.place()));
    }
  }

  private static Type argument(Node node, int index) {
    return node.declared() instanceof ParameterizedType generic
            && index < generic.getActualTypeArguments().length
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  private void note(Object content, Node node) {
    contents.add(content);
    places.add(node.place());
  }
}
