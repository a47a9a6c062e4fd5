package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.generic.Shape;
import eu.iv4xr.rl.environment.reflect.RecordType;
import java.lang.invoke.MethodType;
import java.util.List;

/** What a Java type and its annotations say about its values. */
sealed interface Form {
  Class<?> type();

  /** A primitive number or its box. Infinite bounds were not declared. */
  record Scalar(Class<?> type, double min, double max) implements Form {
    Class<?> primitive() {
      return MethodType.methodType(type).unwrap().returnType();
    }

    boolean whole() {
      return primitive() != float.class && primitive() != double.class;
    }

    /** Whether the values fit a discrete space. */
    boolean countable() {
      return whole()
          && min >= Integer.MIN_VALUE
          && max <= Integer.MAX_VALUE
          && max - min < Integer.MAX_VALUE;
    }

    /** Bytes that go past 127 are read as 0 to 255. */
    boolean unsigned() {
      return primitive() == byte.class && Double.isFinite(max) && max > Byte.MAX_VALUE;
    }
  }

  /** A boolean, an enum, or a record with no components. */
  record Constants(Class<?> type, List<?> values) implements Form {}

  record Text(Class<?> type, int maxLength) implements Form {}

  record Items(Class<?> type, Form element) implements Form {}

  /**
   * @param shape the dimensions that this one Java dimension holds
   */
  record Elements(Class<?> type, Shape shape, Form element) implements Form {}

  record Product(Class<?> type, List<Form> parts) implements Form {
    RecordType record() {
      return RecordType.of(type);
    }
  }

  /** A sealed interface. */
  record Alternatives(Class<?> type, List<Form> options) implements Form {}
}
