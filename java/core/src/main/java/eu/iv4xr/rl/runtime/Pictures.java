package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.NdArray;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.Shape;
import java.awt.image.BufferedImage;
import java.util.List;

/** Turns a rendered picture into the array that Gymnasium expects. */
final class Pictures {
  private Pictures() {}

  /** Height by width by red, green and blue. */
  static NdArray<byte[]> toArray(BufferedImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    boolean packed =
        image.getType() == BufferedImage.TYPE_INT_RGB
            || image.getType() == BufferedImage.TYPE_INT_ARGB;
    // getRGB converts pixel by pixel, ten times slower than a copy.
    int[] pixels =
        packed
            ? (int[]) image.getRaster().getDataElements(0, 0, width, height, null)
            : image.getRGB(0, 0, width, height, null, 0, width);
    byte[] rgb = new byte[3 * pixels.length];
    for (int i = 0; i < pixels.length; i++) {
      rgb[3 * i] = (byte) (pixels[i] >> 16);
      rgb[3 * i + 1] = (byte) (pixels[i] >> 8);
      rgb[3 * i + 2] = (byte) pixels[i];
    }
    return new NdArray<>(DType.UINT8, Shape.of(height, width, 3), List.of(rgb));
  }
}
