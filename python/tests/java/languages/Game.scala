package languages

import eu.iv4xr.rl.environment.generic.{RLEnvironment, RLSpace, ResetOptions, Step}
import scala.collection.mutable
import scala.concurrent.duration.Duration
import scala.concurrent.{Await, ExecutionContext, Future}
import scala.jdk.CollectionConverters.*

var topLevel = 0

trait Counting:
  var count = 5

object Bank extends Counting:
  var balance = 100L
  lazy val log = mutable.ListBuffer("opened")
  def pay(amount: Int): Long = synchronized { balance -= amount; balance }

enum Piece(var moves: Int):
  case Pawn extends Piece(0)
  case King extends Piece(10)

enum Side(var wins: Int) extends java.lang.Enum[Side]:
  case White extends Side(0)
  case Black extends Side(10)

class Game extends RLEnvironment[Integer, Integer](RLSpace.discrete(1), RLSpace.discrete(10)):
  private var results = Map.empty[String, Any]

  override def reset(options: ResetOptions): Integer = 0

  override def step(action: Integer): Step[Integer] =
    val piece = Piece.values(action % 2)
    val side = java.lang.Enum.valueOf(classOf[Side], if action % 2 == 0 then "White" else "Black")
    piece.moves += action
    side.wins += action
    topLevel += action
    Bank.log += action.toString
    val counted = Future { Bank.count += action; Bank.count }(using ExecutionContext.global)
    results = Map(
      "topLevel" -> topLevel,
      "object" -> Bank.pay(action),
      "lazy" -> Bank.log,
      "enum" -> (piece, piece.moves),
      "javaEnum" -> (side.wins, side eq Side.White, java.util.EnumSet.of(Side.Black).contains(side)),
      "future" -> Await.result(counted, Duration.Inf),
      "chance" -> (scala.util.Random.nextInt(), scala.util.Random.shuffle(1 to 9), math.random())
    )
    Step(0, 0.0, false)

  override def info(): java.util.Map[String, ?] = results.view.mapValues(_.toString).toMap.asJava
