package drone;

import eu.iv4xr.rl.environment.world.Vec3;
import eu.iv4xr.rl.environment.world.WorldModel;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.image.BufferedImage;

/** Draws the hangar from its model alone. */
final class Picture {
  private static final int PIXELS_A_METRE = 40;

  private Picture() {}

  static BufferedImage of(WorldModel world) {
    int width = (int) (2 * Hangar.HALF_WIDTH * PIXELS_A_METRE);
    int height = (int) (2 * Hangar.HALF_HEIGHT * PIXELS_A_METRE);
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    Graphics2D g = image.createGraphics();
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.setColor(new Color(0xEEF2F6));
    g.fillRect(0, 0, width, height);
    g.translate(width / 2, height / 2);
    g.scale(PIXELS_A_METRE, -PIXELS_A_METRE);
    g.setStroke(new BasicStroke(0.07f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));

    g.setColor(new Color(0x009E73));
    g.draw(disc(world.entity("beacon").position(), 0.8));
    g.fill(disc(world.entity("beacon").position(), 0.1));
    g.setColor(new Color(0xE69F00));
    world.ofType("ball").forEach(ball -> g.fill(disc(ball.position(), ball.extent().x())));

    g.setColor(new Color(0x0072B2));
    g.translate(world.position().x(), world.position().y());
    g.fill(disc(Vec3.ZERO, world.extent().x()));
    for (int side : new int[] {-1, 1}) {
      g.draw(new Line2D.Double(0, 0, side * 0.4, 0.38));
      g.draw(new Line2D.Double(side * 0.2, 0.42, side * 0.6, 0.42));
    }
    g.dispose();
    return image;
  }

  private static Ellipse2D disc(Vec3 centre, double radius) {
    return new Ellipse2D.Double(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius);
  }
}
