"""Accuracy against time, as an SVG image."""

import math
from typing import NamedTuple
from xml.sax.saxutils import escape

from lexbridge.training.report.plots import Axis, Plot

OURS, PEER, GRID, INK = "#1a66c2", "#b3541e", "#dddddd", "#333333"


class Point(NamedTuple):
    label: str
    seconds: float
    accuracy: float
    is_ours: bool


def chart(points: list[Point]) -> str:
    end = 60 * math.ceil(1.1 * max(point.seconds for point in points) / 60)
    across = Axis("Seconds from files to answers", {t: str(t) for t in range(0, end + 1, 60)}, end)
    up = Axis("Right first answers, %", {share: str(share) for share in range(0, 81, 20)}, 80)
    plot = Plot(across, up, [])
    shapes = [f'<rect width="{plot.width}" height="{plot.height}" fill="white"/>']
    for value, label in up.ticks.items():
        shapes.append(f'<path d="M{plot.left} {plot.y(value)}H{plot.right}" stroke="{GRID}"/>')
        shapes.append(_text(plot.left - 8, plot.y(value) + 4, label, "end"))
    shapes += [_text(plot.x(value), plot.bottom + 16, label) for value, label in across.ticks.items()]
    shapes.append(_text((plot.left + plot.right) / 2, plot.height - 8, across.title))
    shapes.append(f'<g transform="rotate(-90)">{_text(-(plot.top + plot.bottom) / 2, 20, up.title)}</g>')
    for point in points:
        x, y, colour = plot.x(point.seconds), plot.y(point.accuracy), OURS if point.is_ours else PEER
        shapes.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>')
        offset, anchor = (-8, "end") if point.seconds > 0.6 * end else (8, "start")
        shapes.append(_text(x + offset, y + 3, point.label, anchor, colour))
    size = f'viewBox="0 -6 {plot.width} {plot.height + 6}" width="{1.5 * plot.width:.0f}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="9">'
    return "\n".join([opening, *shapes, "</svg>\n"])


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = INK) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'
