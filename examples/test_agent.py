"""An agent learns SquareWorld by tabular Q-learning, on a running server or on one of its own."""

from collections import defaultdict

import numpy as np
from tqdm import trange

import iv4xrl

ADDRESS = "tcp://127.0.0.1:5555"
MOVES = ["up", "down", "left", "right"]
EPISODES, DISCOUNT, EXPLORATION = 3000, 0.9, 0.3


def open_square_world() -> iv4xrl.Env:
    try:
        env = iv4xrl.connect(ADDRESS, "SquareWorld", render_mode="ansi")
        print(f"Connected to the server at {ADDRESS}.")
    except iv4xrl.BridgeError:
        print(f"No server offers SquareWorld at {ADDRESS}, so this script launches one.")
        env = iv4xrl.launch("SquareWorld", render_mode="ansi")
    return env


def main() -> None:
    random = np.random.default_rng(0)
    # Hopeful starting values make the agent try every move.
    values: dict[tuple[int, ...], np.ndarray] = defaultdict(lambda: np.ones(len(MOVES)))
    with open_square_world() as env:
        goals = 0
        for _ in (progress := trange(EPISODES, desc="Learning", unit="episode")):
            (cell, _), over = env.reset(), False
            while not over:
                here = values[tuple(cell)]
                explores = random.random() < EXPLORATION
                action = random.integers(len(MOVES)) if explores else here.argmax()
                cell, reward, terminated, truncated, info = env.step(action)
                here[action] = reward + (0 if terminated else DISCOUNT * values[tuple(cell)].max())
                over = terminated or truncated
            goals += info["goal_achieved"]
            progress.set_postfix(goals=goals, refresh=False)

        (cell, _), over, path = env.reset(), False, []
        print(env.render())
        while not over:
            action = values[tuple(cell)].argmax()
            cell, _, terminated, truncated, info = env.step(action)
            path.append(MOVES[action])
            over = terminated or truncated
    if not info["goal_achieved"]:
        raise SystemExit(f"The agent missed the goal: {', '.join(path)}")
    print(f"Reached the goal in {len(path)} moves: {', '.join(path)}")


if __name__ == "__main__":
    main()
