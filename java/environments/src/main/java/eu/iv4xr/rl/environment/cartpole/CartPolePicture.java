package eu.iv4xr.rl.environment.cartpole;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;

/** Draws a cart and its pole. A class of its own, so that AWT starts only when rendering. */
final class CartPolePicture {
  private static final int WIDTH = 600;
  private static final int HEIGHT = 400;
  private static final int TRACK_Y = 300;
  private static final double PIXELS_PER_METRE = WIDTH / (2 * CartPole.X_LIMIT);

  private CartPolePicture() {}

  static BufferedImage draw(double x, double angle) {
    BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = image.createGraphics();
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setColor(Color.WHITE);
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.setColor(Color.BLACK);
    pen.fillRect(0, TRACK_Y, WIDTH, 1);
    pen.translate(WIDTH / 2.0 + x * PIXELS_PER_METRE, TRACK_Y);
    pen.fillRect(-25, -15, 50, 30);
    pen.translate(0, -7.5);
    pen.rotate(angle);
    double length = 2 * CartPole.HALF_POLE_LENGTH * PIXELS_PER_METRE;
    pen.setColor(new Color(202, 152, 101));
    pen.fill(new Rectangle2D.Double(-5, 5 - length, 10, length));
    pen.setColor(new Color(129, 132, 203));
    pen.fillOval(-5, -5, 10, 10);
    pen.dispose();
    return image;
  }
}
