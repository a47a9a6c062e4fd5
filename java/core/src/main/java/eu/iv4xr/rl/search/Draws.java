package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.TextSpace;
import eu.iv4xr.rl.environment.testing.episodes.ActionForm;
import eu.iv4xr.rl.environment.testing.episodes.Chooser;
import eu.iv4xr.rl.search.probes.Constants;
import eu.iv4xr.rl.search.probes.Feedback;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Draws actions. Each episode has tastes of its own: it leaves out some commands, which is known as
 * swarm testing, and takes its arguments from some sources rather than others.
 */
final class Draws implements Chooser {
  /** A place with at most so many values may hold an enum. */
  private static final int FEW = 32;

  private static final int MOST_KINDS = 256;
  private static final int MOST_NAMED = 1 << 16;
  private static final int TRIES = 8;
  private static final int REMEMBERED = 32;
  private static final int LONGEST_TEXT = 256;

  private enum Taste {
    EVEN,
    /** Some of the values only, and some of those more often. */
    SUBSET,
    /** Values near 0, so that they meet. */
    SMALL,
    /** Each a little above the last, or each a little below: sorted input is a case of its own. */
    RISING,
    FALLING,
    /** Bounds, constants, earlier values and operands. */
    NOTABLE
  }

  private final SplittableRandom random;
  private final Feedback feedback;
  private final Constants constants;

  /**
   * By place: this episode's taste, its subset or the bound of its small values, its last value.
   */
  private final Taste[] tastes;

  private final int[][] subsets;
  private final int[] smallBits;
  private final long[] latest;

  /** The values of a discrete space, by the kind of command that they are; else null. */
  private final long[][] kinds;

  private final long[] wholes = new long[REMEMBERED];
  private final double[] reals = new double[REMEMBERED];
  private final String[] texts = new String[REMEMBERED];
  private int wholeCount;
  private int realCount;
  private int textCount;
  private boolean even;
  private boolean notable;
  private boolean[] mask;
  private double keepCommand;

  Draws(Instance<?, ?> instance, Feedback feedback, Constants constants, SplittableRandom random) {
    this.random = random;
    this.feedback = feedback;
    this.constants = constants;

    int places = instance.form.places().size();
    tastes = new Taste[places];
    subsets = new int[places][];
    smallBits = new int[places];
    latest = new long[places];
    kinds = kinds(instance);
  }

  /** Groups {@code Put[key=1]} with {@code Put[key=2]}, so that a lone {@code Clear} can go too. */
  private static <A> long[][] kinds(Instance<?, A> instance) {
    RLSpace<?> space = instance.environment.actionSpace();
    while (space instanceof MappedSpace<?, ?> mapped) {
      space = mapped.base();
    }
    if (!(space instanceof DiscreteSpace discrete)
        || discrete.n() <= FEW
        || discrete.n() > MOST_NAMED) {
      return null;
    }
    Pattern arguments = Pattern.compile("(?s)[-\\d,].*");
    Map<String, LongStream.Builder> named = new LinkedHashMap<>();
    for (int i = 0; i < discrete.n(); i++) {
      long value = (long) discrete.start() + i;
      String name = String.valueOf(instance.environment.actionName(instance.form.decode(value)));
      named
          .computeIfAbsent(arguments.matcher(name).replaceFirst(""), kind -> LongStream.builder())
          .add(value);
    }
    return named.size() == 1 || named.size() > MOST_KINDS
        ? null
        : named.values().stream().map(kind -> kind.build().toArray()).toArray(long[][]::new);
  }

  /**
   * @param withNotable whether to draw notable values more often than not
   * @param evenly whether to have no tastes at all
   */
  void startEpisode(boolean withNotable, boolean evenly) {
    even = evenly;
    Arrays.fill(tastes, even ? Taste.EVEN : null);
    notable = withNotable;
    wholeCount = 0;
    realCount = 0;
    textCount = 0;
  }

  /**
   * @param allowed null if any action is
   * @param keepChance how likely the command is to be the one before
   */
  Object next(ActionForm<?> form, boolean[] allowed, double keepChance) {
    mask = allowed;
    keepCommand = keepChance;
    return form.draw(this);
  }

  /** An action whose command follows from a count, so that each is tried before any is again. */
  Object inTurn(ActionForm<?> form, boolean[] allowed, int turn) {
    Whole first = form.places().isEmpty() ? null : form.places().get(0);
    if (first == null || first.count() > FEW) {
      return next(form, allowed, 0);
    }
    latest[0] = first.low() + Math.floorMod(turn, first.count());
    return next(form, allowed, 1);
  }

  /** An action of no episode, with any taste. */
  Object any(ActionForm<?> form) {
    startEpisode(random.nextBoolean(), false);
    return next(form, null, 0);
  }

  /** Notes a value of an action or an observation, which may come back as an argument. */
  void remember(long value) {
    wholes[wholeCount++ % REMEMBERED] = value;
  }

  void remember(String text) {
    texts[textCount++ % REMEMBERED] = text;
  }

  @Override
  public long whole(Whole place) {
    long value =
        place.command() && keepCommand > 0 && random.nextDouble() < keepCommand
            ? place.clamp(latest[place.id()])
            : draw(place);
    for (int i = 0; mask != null && !mask[place.firstFlag() + (int) (value - place.low())]; i++) {
      if (i == TRIES) {
        value = anyAllowed(place);
        break;
      }
      value = draw(place);
    }
    latest[place.id()] = value;
    if (!place.command() || place.count() > FEW) {
      remember(value);
    }
    return value;
  }

  /** With no flag set there is nothing to do, and the first value stands for that. */
  private long anyAllowed(Whole place) {
    int chosen = 0;
    for (int i = 0, seen = 0; i < place.count(); i++) {
      if (mask[place.firstFlag() + i] && random.nextInt(++seen) == 0) {
        chosen = i;
      }
    }
    return place.low() + chosen;
  }

  private long draw(Whole place) {
    int id = place.id();
    if (tastes[id] == null) {
      tastes[id] = taste(place);
    }
    if (tastes[id] == Taste.SUBSET) {
      int index = subsets[id][random.nextInt(subsets[id].length)];
      return kinds == null
          ? place.low() + index
          : kinds[index][random.nextInt(kinds[index].length)];
    }
    if (tastes[id] == Taste.RISING || tastes[id] == Taste.FALLING) {
      long stride = 1L + random.nextInt(smallBits[id]);
      long value = latest[id] + (tastes[id] == Taste.RISING ? stride : -stride);
      return value == place.clamp(value)
          ? value
          : tastes[id] == Taste.RISING ? place.low() : place.high();
    }
    for (int i = 0; tastes[id] != Taste.EVEN && i < TRIES; i++) {
      long value = tastes[id] == Taste.SMALL ? small(place, smallBits[id]) : notable(place);
      if (value == place.clamp(value)) {
        return value;
      }
    }
    return evenly(place);
  }

  private Taste taste(Whole place) {
    int count = kinds == null ? place.count() : kinds.length;
    boolean subset =
        (place.command() && (count <= FEW || kinds != null))
            ? random.nextInt(4) > 0
            : (count <= MOST_KINDS && random.nextInt(count <= FEW ? 3 : 8) == 0);
    if (subset) {
      subsets[place.id()] = subset(count);
      return Taste.SUBSET;
    } else if (place.command() && count <= FEW) {
      return Taste.EVEN;
    } else if (random.nextInt(4) < (notable ? 3 : 1) && count > FEW) {
      return Taste.NOTABLE;
    }
    smallBits[place.id()] = 1 + random.nextInt(6);
    return switch (count > FEW ? random.nextInt(8) : -1) {
      case 0, 1, 2 -> Taste.SMALL;
      case 3 -> random.nextBoolean() ? Taste.RISING : Taste.FALLING;
      default -> Taste.EVEN;
    };
  }

  /** Indices to draw from. One that is there several times is drawn more often. */
  private int[] subset(int count) {
    int style = random.nextInt(6);
    double kept = style < 3 ? 2.0 / 3 : style < 5 ? 0.45 : Math.min(0.45, 2.0 / count);
    boolean skewed = random.nextBoolean();
    int[] indices = new int[4 * count];
    int size = 0;
    for (int i = 0; i < count; i++) {
      int times = random.nextDouble() >= kept ? 0 : skewed ? 1 << random.nextInt(3) : 1;
      for (; times > 0; times--) {
        indices[size++] = i;
      }
    }
    return size == 0 ? new int[] {random.nextInt(count)} : Arrays.copyOf(indices, size);
  }

  private long evenly(Whole place) {
    if (place.high() < Long.MAX_VALUE) {
      return random.nextLong(place.low(), place.high() + 1);
    }
    return place.low() > Long.MIN_VALUE
        ? random.nextLong(place.low() - 1, place.high()) + 1
        : random.nextLong();
  }

  private long small(Whole place, int bits) {
    long distance = random.nextLong() >>> (Long.SIZE - bits);
    return place.clamp(0) + (place.low() < 0 && random.nextInt(4) == 0 ? -distance : distance);
  }

  private long notable(Whole place) {
    long beside = random.nextInt(3) == 0 ? 2L * random.nextInt(2) - 1 : 0;
    return switch (random.nextInt(10)) {
      case 0 -> (random.nextBoolean() ? place.low() : place.high()) + beside;
      case 1 -> random.nextBoolean() ? beside : limitOfAType() + beside;
      case 2, 3 -> constants.someWhole(random) + beside;
      case 4 ->
          wholeCount == 0
              ? beside
              : wholes[random.nextInt(Math.min(wholeCount, REMEMBERED))] + beside;
      case 5, 6, 7 -> operand(place) + beside;
      case 8 -> small(place, 1 + random.nextInt(random.nextBoolean() ? 12 : 62));
      default -> evenly(place);
    };
  }

  private long limitOfAType() {
    long power = 1L << ((8 << random.nextInt(4)) - 1);
    return random.nextBoolean() ? power - 1 : -power;
  }

  /** What the system compared a value with, or the last value moved by the gap between the two. */
  private long operand(Whole place) {
    long[] pair = feedback.someOperands(random);
    if (pair == null) {
      return constants.someWhole(random);
    }
    return random.nextBoolean() ? pair[0] : latest[place.id()] + pair[0] - pair[1];
  }

  @Override
  public double real(double low, double high) {
    double value = Double.NaN;
    if (!even && random.nextInt(notable ? 2 : 16) == 0) {
      value =
          switch (random.nextInt(6)) {
            case 0 -> random.nextBoolean() ? low : high;
            case 1 -> random.nextInt(-1, 2);
            case 2 -> constants.someReal(random);
            case 3 -> feedback.someReal(random);
            case 4 -> (double) operandOfAnyPlace();
            default -> reals[random.nextInt(Math.max(1, Math.min(realCount, REMEMBERED)))];
          };
    }
    if (!(value >= low && value <= high && Double.isFinite(value))) {
      value = anyReal(low, high);
    }
    reals[realCount++ % REMEMBERED] = value;
    return value;
  }

  private long operandOfAnyPlace() {
    long[] pair = feedback.someOperands(random);
    return pair == null ? 0 : pair[0];
  }

  /** Uniform between finite bounds; else of any size, as a tail of Gymnasium's would never be. */
  private double anyReal(double low, double high) {
    if (Double.isFinite(low) && Double.isFinite(high)) {
      double share = random.nextDouble();
      return low * (1 - share) + high * share;
    }
    double distance = Math.scalb(random.nextGaussian(), notable ? random.nextInt(32) : 0);
    return Double.isFinite(low)
        ? low + Math.abs(distance)
        : Double.isFinite(high) ? high - Math.abs(distance) : distance;
  }

  @Override
  public String text(TextSpace space) {
    String text = null;
    if (!even && random.nextInt(8) < (notable ? 6 : 2)) {
      text = notableText();
      text =
          text != null && random.nextInt(8) == 0
              ? text + Objects.toString(notableText(), "")
              : text;
    }
    text = text == null ? anyText(space) : text;
    remember(text);
    return text;
  }

  private String notableText() {
    return switch (random.nextInt(8)) {
      case 0, 1, 2 -> constants.someText(random);
      case 3, 4 -> feedback.someText(random);
      case 5, 6 -> textCount == 0 ? "" : texts[random.nextInt(Math.min(textCount, REMEMBERED))];
      default -> Long.toString(random.nextBoolean() ? limitOfAType() : constants.someWhole(random));
    };
  }

  private String anyText(TextSpace space) {
    int spare = Math.min(space.maxLength() - space.minLength(), LONGEST_TEXT);
    int most = even || random.nextInt(4) == 0 ? spare : Math.min(spare, 3);
    int[] charset = space.charset().map(text -> text.codePoints().toArray()).orElse(null);
    StringBuilder text = new StringBuilder();
    for (int left = space.minLength() + random.nextInt(most + 1); left > 0; left--) {
      text.appendCodePoint(
          charset != null ? charset[random.nextInt(charset.length)] : anyCharacter());
    }
    return text.toString();
  }

  private int anyCharacter() {
    String awkward = "\0\t\né\u0130\u4e2d\ud83d\ude00";
    return notable && random.nextInt(16) == 0
        ? awkward.codePointAt(random.nextInt(awkward.length() - 1))
        : random.nextInt(' ', '~' + 1);
  }

  @Override
  public int length() {
    int length = 0;
    while (random.nextInt(4) > 0) {
      length++;
    }
    return length;
  }
}
