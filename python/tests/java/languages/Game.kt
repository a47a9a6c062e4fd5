package languages

import eu.iv4xr.rl.environment.generic.RLEnvironment
import eu.iv4xr.rl.environment.generic.RLSpace
import eu.iv4xr.rl.environment.generic.ResetOptions
import eu.iv4xr.rl.environment.generic.Step

var topLevel = 0

object Bank {
    var balance = 100L
    val log by lazy { mutableListOf("opened") }

    @Synchronized
    fun pay(amount: Int) = (balance - amount).also { balance = it }
}

enum class Piece(var moves: Int) {
    PAWN(0),
    KING(10) {
        override fun worth() = moves * 2
    };

    open fun worth() = moves

    companion object {
        val taken = mutableMapOf<Piece, Int>()
    }
}

class Game : RLEnvironment<Int, Int>(RLSpace.discrete(1), RLSpace.discrete(10)) {
    companion object {
        private var steps = 0
        private val dice = java.util.Random()

        @JvmStatic @Synchronized
        fun count(by: Int) = synchronized(Game::class.java) { steps += by; steps }
    }

    private var results = mapOf<String, String>()

    override fun reset(options: ResetOptions) = 0

    override fun step(action: Int): Step<Int> {
        val piece = Piece.entries[action % 2]
        piece.moves += action
        Piece.taken.merge(piece, 1, Int::plus)
        topLevel += action
        Bank.log += "$action"
        val name = when (piece) { Piece.PAWN -> "pawn"; Piece.KING -> "king" }
        results = mapOf(
            "topLevel" to topLevel,
            "object" to Bank.pay(action),
            "lazy" to Bank.log,
            "enum" to "$name ${piece.worth()} ${Piece.taken}",
            "companion" to count(action),
            "chance" to listOf(kotlin.random.Random.nextInt(), (1..9).shuffled(), dice.nextInt()),
        ).mapValues { it.value.toString() }
        return Step(0, 0.0, false)
    }

    override fun info() = results
}

enum class Direction(val dx: Int) { LEFT(-1), RIGHT(1) }

/** Has no static state, and uses the standard library as small environments do. */
class Tiny : RLEnvironment<Int, Int>(RLSpace.discrete(10), RLSpace.discrete(2)) {
    private val trail = mutableListOf(5)

    override fun reset(options: ResetOptions) = trail.first()

    override fun step(action: Int): Step<Int> {
        require(action in 0..1) { "no such direction" }
        trail += (trail.last() + Direction.entries[action].dx).coerceIn(0, 9)
        return Step(trail.last(), trail.takeLast(3).map { it * 0.1 }.sum(), false)
    }
}
