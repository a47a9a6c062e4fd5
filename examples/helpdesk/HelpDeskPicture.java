import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.Locale;

/** Draws a dot for each waiting ticket, and each clerk's ticket in hand. */
final class HelpDeskPicture {
  private static final int[] COLOURS = {0xD55E00, 0x0072B2, 0x009E73};
  private static final int DOTS_SHOWN = 18;

  private HelpDeskPicture() {}

  static BufferedImage of(HelpDesk desk) {
    BufferedImage image = new BufferedImage(480, 192, BufferedImage.TYPE_INT_RGB);
    Graphics2D g = image.createGraphics();
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 14));
    g.setColor(new Color(0xEEF2F6));
    g.fillRect(0, 0, image.getWidth(), image.getHeight());
    label(g, "minute %.0f, cost %.0f".formatted(desk.now(), desk.cost()), 12, 26);
    for (HelpDesk.Kind kind : HelpDesk.Kind.values()) {
      int y = 62 + 30 * kind.ordinal();
      label(g, kind + " (" + desk.waiting(kind) + ")", 12, y);
      for (int i = 0; i < Math.min(DOTS_SHOWN, desk.waiting(kind)); i++) {
        dot(g, kind, 124 + 19 * i, y);
      }
    }
    for (HelpDesk.Clerk clerk : HelpDesk.Clerk.values()) {
      int x = 12 + 180 * clerk.ordinal();
      HelpDesk.Kind ticket = desk.serving(clerk);
      label(g, clerk + (ticket == null ? " is free" : " works on"), x, 170);
      if (ticket != null) {
        dot(g, ticket, x + 120, 170);
      }
    }
    g.dispose();
    return image;
  }

  private static void label(Graphics2D g, String text, int x, int y) {
    g.setColor(Color.DARK_GRAY);
    g.drawString(text.toLowerCase(Locale.ROOT), x, y);
  }

  private static void dot(Graphics2D g, HelpDesk.Kind kind, int x, int y) {
    g.setColor(new Color(COLOURS[kind.ordinal()]));
    g.fillOval(x, y - 13, 16, 16);
  }
}
