package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.Shape;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends the info maps of a batch as one column for each key. Values of one class go as one array,
 * which is quicker and loses nothing. What a column of mixed values becomes is the client's matter.
 */
public final class InfoColumns {
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final int rows;

  public InfoColumns(int rows) {
    this.rows = rows;
  }

  public void add(int row, Map<String, ?> info) {
    info.forEach((key, value) -> column(key).add(row, value));
  }

  private Column column(String key) {
    Column column = columns.get(key);
    if (column == null) {
      column = new Column(rows);
      columns.put(key, column);
    }
    return column;
  }

  public void writeTo(Output out) {
    out.mapHeader(columns.size());
    columns.forEach((key, column) -> column.writeTo(out.string(key)));
  }

  private static final class Column {
    private final Object[] values;
    private final byte[] present;
    private Object first;
    private int count;
    private boolean uniform = true;

    Column(int rows) {
      values = new Object[rows];
      present = new byte[rows];
    }

    void add(int row, Object value) {
      if (count++ == 0) {
        first = value;
      }
      uniform =
          uniform
              && value != null
              && value.getClass() == first.getClass()
              && (!value.getClass().isArray() || Array.getLength(value) == Array.getLength(first));
      values[row] = value;
      present[row] = 1;
    }

    void writeTo(Output out) {
      out.arrayHeader(2);
      if (count == values.length) {
        out.nil();
      } else {
        out.binary(present);
      }
      NdArray<?> dense = uniform ? dense() : null;
      out.detached(dense == null ? Arrays.asList(values) : dense);
    }

    /** One array for the whole column, or null if its values are not numbers or arrays of them. */
    private NdArray<?> dense() {
      int rows = values.length;
      if (first instanceof Double || first instanceof Float) {
        double[] reals = new double[rows];
        for (int i = 0; i < rows; i++) {
          reals[i] = values[i] == null ? 0 : ((Number) values[i]).doubleValue();
        }
        return new NdArray<>(DType.FLOAT64, Shape.of(rows), List.of(reals));
      } else if (PlainValues.isInteger(first)) {
        long[] integers = new long[rows];
        for (int i = 0; i < rows; i++) {
          integers[i] = values[i] == null ? 0 : ((Number) values[i]).longValue();
        }
        return new NdArray<>(DType.INT64, Shape.of(rows), List.of(integers));
      } else if (first instanceof Boolean) {
        boolean[] flags = new boolean[rows];
        for (int i = 0; i < rows; i++) {
          flags[i] = values[i] != null && (Boolean) values[i];
        }
        return new NdArray<>(DType.BOOL, Shape.of(rows), List.of(flags));
      }
      return NdArray.dtypeOf(first.getClass())
          .map(
              dtype ->
                  new NdArray<>(
                      dtype, Shape.of(rows, Array.getLength(first)), Arrays.asList(values)))
          .orElse(null);
    }
  }
}
