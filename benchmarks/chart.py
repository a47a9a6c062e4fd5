"""Draws the rows of docs/benchmarks.md beside usual JPype: `python -m benchmarks.chart`."""

from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
PEER = "JPype, usual"
TABLES = {
    "One environment": "",
    "A vector environment": "batch: ",
    "Other shapes": "",
    "KrazyWorld, a": "KrazyWorld: ",
    "Several agents": "",
    "Real systems": "",
}


def ratios() -> dict[str, float]:
    found: dict[str, float] = {}
    prefix: str | None = None
    case = ""
    page = (DOCS / "benchmarks.md").read_text(encoding="utf-8")
    for line in page.partition("## Results of release")[0].splitlines():
        if line.startswith("#"):
            prefix = next((short for title, short in TABLES.items() if title in line), None)
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if prefix is not None and len(cells) == 6:
            case = cells[0] or case
            if cells[2] == PEER and cells[4]:
                found[prefix + case] = float(cells[4])
    return dict(sorted(found.items(), key=lambda item: item[1]))


def main() -> None:
    rows = ratios()
    figure = Figure(figsize=(8, 0.22 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    colours = ["#2a6fbb" if ratio >= 1 else "#c8552d" for ratio in rows.values()]
    axes.barh(list(rows), [ratio - 1 for ratio in rows.values()], left=1, color=colours)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.axvline(2, color="black", linewidth=0.8, linestyle=":")
    axes.set(xscale="log", xlabel="usual JPype's time ÷ iv4xrl's (the dotted line is the goal)")
    ticks = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.tick_params(labelsize=8)
    axes.margins(y=0.01)
    figure.savefig(DOCS / "pictures" / "speed.png", dpi=100)


if __name__ == "__main__":
    main()
