package eu.iv4xr.rl.policy.onnx;

import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Moves the values of a space to and from the buffers of its leaves, as protocol/policy.md lays
 * them out. A buffer has a place for each item of a sequence around it, and else one.
 */
interface Form<T> {
  void write(T value, int place);

  /** Sets to zero what a value would fill. */
  void clear(int place);

  T read();

  /** Takes a buffer for each leaf, in the order of {@link Part#allOf}. */
  @SuppressWarnings("unchecked")
  static <T> Form<T> of(RLSpace<T> space, int places, Iterator<ByteBuffer> buffers) {
    if (space instanceof MappedSpace<?, T> mapped) {
      return Mapped.of(mapped, places, buffers);
    } else if (space instanceof ProductSpace<T> product) {
      List<Form<Object>> parts = new ArrayList<>();
      for (Field<T, ?> field : product.fields()) {
        parts.add(of((RLSpace<Object>) field.space(), places, buffers));
      }
      return new Product<>(product, parts);
    } else if (space instanceof OneOfSpace<?> oneOf) {
      Form<Integer> index = of(RLSpace.discrete(oneOf.options().size()), places, buffers);
      List<Form<Object>> options = new ArrayList<>();
      for (RLSpace<?> option : oneOf.options()) {
        options.add(of((RLSpace<Object>) option, places, buffers));
      }
      return (Form<T>) new OneOf(index, options);
    } else if (space instanceof SequenceSpace<?> sequence) {
      ByteBuffer present = buffers.next();
      return (Form<T>) new Sequence<>(present, of(sequence.element(), Part.PLACES, buffers));
    }
    ByteBuffer buffer = buffers.next();
    return new Leaf<>(new Layout<>(space, places, 0), buffer, buffer.capacity() / places);
  }

  record Leaf<T>(Layout<T> layout, ByteBuffer buffer, int bytes) implements Form<T> {
    @Override
    public void write(T value, int place) {
      layout.write(value, buffer, place, null);
    }

    @Override
    public void clear(int place) {
      for (int i = 0; i < bytes; i++) {
        buffer.put(place * bytes + i, (byte) 0);
      }
    }

    @Override
    public T read() {
      return layout.read(buffer, 0, null);
    }
  }

  record Mapped<B, T>(MappedSpace<B, T> space, Form<B> base) implements Form<T> {
    static <B, T> Form<T> of(MappedSpace<B, T> space, int places, Iterator<ByteBuffer> buffers) {
      return new Mapped<>(space, Form.of(space.base(), places, buffers));
    }

    @Override
    public void write(T value, int place) {
      base.write(space.encode().apply(value), place);
    }

    @Override
    public void clear(int place) {
      base.clear(place);
    }

    @Override
    public T read() {
      return space.decode().apply(base.read());
    }
  }

  record Product<T>(ProductSpace<T> space, List<Form<Object>> parts) implements Form<T> {
    @Override
    public void write(T value, int place) {
      if (!space.hasArity(value)) {
        throw new IllegalStateException("a value does not have " + parts.size() + " parts");
      }
      for (int i = 0; i < parts.size(); i++) {
        parts.get(i).write(space.fields().get(i).getter().apply(value), place);
      }
    }

    @Override
    public void clear(int place) {
      parts.forEach(part -> part.clear(place));
    }

    @Override
    public T read() {
      return space.assembler().apply(parts.stream().map(Form::read).toArray());
    }
  }

  record OneOf(Form<Integer> index, List<Form<Object>> options) implements Form<Choice<Object>> {
    @Override
    public void write(Choice<Object> choice, int place) {
      clear(place);
      index.write(choice.index(), place);
      options.get(choice.index()).write(choice.value(), place);
    }

    @Override
    public void clear(int place) {
      index.clear(place);
      options.forEach(option -> option.clear(place));
    }

    @Override
    public Choice<Object> read() {
      int chosen = index.read();
      return new Choice<>(chosen, options.get(chosen).read());
    }
  }

  /** No sequence lies in another, so its own place is always the first. */
  record Sequence<E>(ByteBuffer present, Form<E> item) implements Form<List<E>> {
    @Override
    public void write(List<E> items, int place) {
      clear(place);
      Iterator<E> each = items.iterator();
      for (int i = 0; i < Part.PLACES && each.hasNext(); i++) {
        present.put(i, (byte) 1);
        item.write(each.next(), i);
      }
    }

    @Override
    public void clear(int place) {
      for (int i = 0; i < Part.PLACES && present.get(i) != 0; i++) {
        present.put(i, (byte) 0);
        item.clear(i);
      }
    }

    @Override
    public List<E> read() {
      throw new IllegalStateException("no exported policy has a sequence in its action");
    }
  }
}
