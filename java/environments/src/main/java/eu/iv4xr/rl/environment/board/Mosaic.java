package eu.iv4xr.rl.environment.board;

import java.awt.image.BufferedImage;

/** An RGB image of a grid with one flat colour a cell. Cells are numbered row by row. */
public final class Mosaic {
  private final int rows;
  private final int columns;
  private final int height;
  private final int width;
  private final byte[] pixels;

  /** For each colour, one line of pixels that is as wide as any cell. */
  private byte[][] stripes;

  /** Starts black. Where the cells do not divide the pixels, their sizes differ by one. */
  public Mosaic(int rows, int columns, int height, int width) {
    this.rows = rows;
    this.columns = columns;
    this.height = height;
    this.width = width;
    pixels = new byte[height * width * 3];
  }

  /**
   * Sets the colours for later painting.
   *
   * @param colours each as 0xRRGGBB
   */
  public void setPalette(int... colours) {
    stripes = new byte[colours.length][3 * (width / columns + 1)];
    for (int i = 0; i < colours.length; i++) {
      for (int at = 0; at < stripes[i].length; at += 3) {
        stripes[i][at] = (byte) (colours[i] >> 16);
        stripes[i][at + 1] = (byte) (colours[i] >> 8);
        stripes[i][at + 2] = (byte) colours[i];
      }
    }
  }

  /**
   * @param colour an index into the palette
   */
  public void paint(int cell, int colour) {
    byte[] stripe = stripes[colour];
    int row = cell / columns;
    int column = cell % columns;
    int left = column * width / columns;
    int length = 3 * ((column + 1) * width / columns - left);
    int end = 3 * width * ((row + 1) * height / rows);
    for (int at = 3 * (row * height / rows * width + left); at < end; at += 3 * width) {
      System.arraycopy(stripe, 0, pixels, at, length);
    }
  }

  /** Height by width by red, green and blue. Later painting changes this very array. */
  public byte[] pixels() {
    return pixels;
  }

  public BufferedImage picture() {
    int[] packed = new int[height * width];
    for (int i = 0; i < packed.length; i++) {
      packed[i] =
          (pixels[3 * i] & 0xFF) << 16
              | (pixels[3 * i + 1] & 0xFF) << 8
              | (pixels[3 * i + 2] & 0xFF);
    }
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    image.getRaster().setDataElements(0, 0, width, height, packed);
    return image;
  }
}
