"""Draws a case's curves beside its last frame. This alone needs matplotlib."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from .case import Case, Panel
from .output import Frame, Output
from .results import Result

WIDTH, ROW_HEIGHT, DPI = 11, 3.4, 90  # inches, inches, pixels an inch
SHEET_COLUMNS = 3
UNITS = {"pressure": ", Pa", "von_mises": ", Pa", "speed": ", m/s", "temperature": ", K"}
STYLES: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 1.1},
    "dots": {"linestyle": "", "marker": ".", "markersize": 3},
    "theory": {"color": "black", "linestyle": "--", "linewidth": 0.7},
    "record": {"color": "black", "linewidth": 0.7},
    "marks": {"linestyle": "", "marker": "o", "markersize": 4, "fillstyle": "none"},
}


def draw_panel(axes: Any, panel: Panel) -> None:
    lines = {
        curve.label: axes.plot(curve.series.x, curve.series.y, **STYLES[curve.style])[0]
        for curve in panel.curves
    }
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    axes.grid(alpha=0.3)
    if len(lines) > 1:
        axes.legend(lines.values(), lines.keys(), fontsize="small")


def section(frame: Frame, run: Output, plane: float) -> list[int]:
    """The particles to draw: in 3-D, a slice at y = plane."""
    return [
        k
        for k, y in enumerate(frame.position[1])
        if run.dimensions == 2 or abs(y - plane) < 0.75 * run.spacing
    ]


def draw_particles(axes: Any, run: Output, colour: str) -> tuple[Any, ...]:
    """Gives the scatter plots, whose dots can be sized only once the figure is laid out."""
    frame, up = run.last_frame(), run.dimensions - 1
    plane = sorted(frame.position[1])[len(frame.position[1]) // 2]
    shown, values = section(frame, run, plane), frame.scalar(colour)
    x, y = ([frame.position[axis][k] for k in shown] for axis in (0, up))
    dots = axes.scatter(x, y, c=[values[k] for k in shown], cmap="turbo", linewidths=0, zorder=2)
    axes.figure.colorbar(
        dots, ax=axes, label=f"{colour} at {frame.time:.3g} s{UNITS.get(colour, '')}"
    )
    margin = 5 * run.spacing
    axes.set(xlim=(min(x) - margin, max(x) + margin), ylim=(min(y) - margin, max(y) + margin))
    axes.set_aspect("equal", anchor="C")

    if (walls := run.last_walls()) is None:
        return (dots,)
    shown = section(walls, run, plane)
    x, y = ([walls.position[axis][k] for k in shown] for axis in (0, up))
    return dots, axes.scatter(x, y, color="0.7", linewidths=0, zorder=1)


def save_small(image: Image.Image, path: Path) -> None:
    image.convert("RGB").quantize(256, method=Image.Quantize.FASTOCTREE).save(path, optimize=True)


def draw_case(path: Path, case: Case, result: Result, panels: Sequence[Panel], run: Output) -> None:
    columns = max(2, len(panels) if len(panels) <= 4 else 3)
    rows = 1 if len(panels) <= 1 else 1 + math.ceil(len(panels) / columns)
    figure = Figure(figsize=(WIDTH, rows * ROW_HEIGHT), dpi=DPI, layout="constrained")
    figure.suptitle(result.title + ("" if result.passed else ": MISS"))
    # One panel stands beside the picture, and more stand above it.
    grid = figure.add_gridspec(rows, columns)
    for place, panel in enumerate(panels):
        draw_panel(figure.add_subplot(grid[divmod(place, columns)]), panel)
    picture = figure.add_subplot(grid[0, len(panels) :] if rows == 1 else grid[-1, :])
    scatters = draw_particles(picture, run, case.colour)

    figure.draw_without_rendering()
    (left, _), (right, _) = picture.transData.transform([(0, 0), (run.spacing, 0)])
    for scatter in scatters:
        scatter.set_sizes([(max(right - left, 1.5) * 72 / DPI) ** 2])
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path)
    with Image.open(path) as image:
        save_small(image, path)


def draw_contact_sheet(path: Path, plots: Sequence[Path]) -> None:
    """Stacks each plot on the shortest column."""
    width = WIDTH * DPI
    heights = [0] * min(SHEET_COLUMNS, math.ceil(len(plots) / 2))
    placed = []
    for plot in plots:
        column = heights.index(min(heights))
        with Image.open(plot) as image:
            placed.append((image.convert("RGB"), (column * width, heights[column])))
            heights[column] += image.height
    sheet = Image.new("RGB", (len(heights) * width, max(heights)), "white")
    for picture, corner in placed:
        sheet.paste(picture, corner)
    save_small(sheet, path)
