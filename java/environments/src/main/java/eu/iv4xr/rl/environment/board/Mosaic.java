package eu.iv4xr.rl.environment.board;

import java.awt.image.BufferedImage;

/** An RGB image of a grid with one flat colour a cell. Cells are numbered row by row. */
public final class Mosaic {
  private final int rows;
  private final int columns;
  private final int height;
  private final int width;
  private final byte[] pixels;

  /** Starts black. Where the cells do not divide the pixels, their sizes differ by one. */
  public Mosaic(int rows, int columns, int height, int width) {
    this.rows = rows;
    this.columns = columns;
    this.height = height;
    this.width = width;
    pixels = new byte[height * width * 3];
  }

  /**
   * @param colour as 0xRRGGBB
   */
  public void paint(int cell, int colour) {
    int row = cell / columns;
    int column = cell % columns;
    int top = row * height / rows;
    int bottom = (row + 1) * height / rows;
    int from = 3 * (top * width + column * width / columns);
    int to = 3 * (top * width + (column + 1) * width / columns);
    for (int at = from; at < to; at += 3) {
      pixels[at] = (byte) (colour >> 16);
      pixels[at + 1] = (byte) (colour >> 8);
      pixels[at + 2] = (byte) colour;
    }
    for (int line = 1; line < bottom - top; line++) {
      System.arraycopy(pixels, from, pixels, from + 3 * width * line, to - from);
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
