"""A picture as a list of shapes, written out as SVG or PNG. Floating point here decides nothing."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from lambdaci.errors import BadInput

XY = tuple[float, float]
INK, GREY, PALE, BLUE, ORANGE = "#1f2328", "#8c959f", "#dfe3e8", "#1f6fb5", "#d2691e"
FONT, MARGIN = 15, 14
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Shape(NamedTuple):
    kind: str
    """`line`, `area`, `dot` or `text`."""
    points: Sequence[XY]
    """In pixels, with y downwards."""
    colour: str = INK
    size: float = 1
    """A line's width, an area's opacity, a dot's radius or the height of a text."""
    dashed: bool = False
    hollow: bool = False
    text: str = ""
    anchor: str = "middle"


def label(at: XY, text: str, anchor: str = "middle", colour: str = INK, size: float = FONT) -> Shape:
    return Shape("text", [at], colour, size, text=NOT_XML.sub("\ufffd", text), anchor=anchor)


def text_width(text: str, size: float = FONT) -> float:
    return size * sum(0.58 if c < "\u2e80" else 1 for c in text)


@dataclass(frozen=True)
class Picture:
    caption: str
    shapes: list[Shape] = field(repr=False)

    def _box(self) -> tuple[float, float, float, float]:
        corners = []
        for shape in self.shapes:
            reach = shape.size if shape.kind in ("dot", "text") else 0
            width = text_width(shape.text, shape.size) if shape.text else 2 * reach
            before = width * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
            for x, y in shape.points:
                corners += [(x - before, y - reach), (x - before + width, y + reach)]
        xs, ys = zip(*corners, strict=True)
        return (
            min(xs) - MARGIN,
            min(ys) - MARGIN,
            max(xs) - min(xs) + 2 * MARGIN,
            max(ys) - min(ys) + 2 * MARGIN,
        )

    def svg(self) -> str:
        left, top, width, height = (round(x) for x in self._box())
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" '
            f'width="{width}" height="{height}" role="img" font-family="sans-serif">'
        )
        title = f"<title>{escape(NOT_XML.sub(' ', self.caption))}</title>"
        paper = f'<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="6" fill="#fff"/>'
        return "\n".join([head, title, paper, *map(_element, self.shapes), "</svg>\n"])

    def _repr_svg_(self) -> str:
        return self.svg()

    def png(self, zoom: float = 3) -> bytes:
        try:
            from matplotlib import rc_context
            from matplotlib.figure import Figure
            from matplotlib.patches import Circle
        except ImportError:
            raise BadInput(
                "PNG needs Matplotlib: pip install 'lambdaci[pictures]'; SVG needs nothing"
            ) from None
        left, top, width, height = self._box()
        # At 72 dots an inch, a point is a pixel.
        figure = Figure(figsize=(width / 72, height / 72))
        axes: Any = figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(top + height, top))
        axes.set_axis_off()
        for order, (kind, points, colour, size, dashed, hollow, text, anchor) in enumerate(self.shapes):
            xs, ys = zip(*points, strict=True)
            if kind == "line":
                axes.plot(xs, ys, "--" if dashed else "-", color=colour, linewidth=size, zorder=order)
            elif kind == "area":
                axes.fill(xs, ys, color=colour, alpha=size, linewidth=0, zorder=order)
            elif kind == "dot":
                axes.add_patch(
                    Circle(points[0], size, fc="white" if hollow else colour, ec=colour, zorder=order)
                )
            else:
                side = {"start": "left", "middle": "center", "end": "right"}[anchor]
                literal = {"parse_math": False, "usetex": False}
                axes.text(
                    *points[0], text, color=colour, size=size, ha=side, va="center", zorder=order, **literal
                )
        with rc_context({"savefig.bbox": "standard"}):
            figure.savefig(data := io.BytesIO(), format="png", dpi=72 * min(zoom, 8000 / max(width, height)))
        return data.getvalue()


def _element(shape: Shape) -> str:
    kind, points, colour, size, dashed, hollow, text, anchor = shape
    (x, y), listed = points[0], " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    if kind == "line":
        dashes = ' stroke-dasharray="3 4"' * dashed
        return f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="{size:g}"{dashes}/>'
    if kind == "area":
        return f'<polygon points="{listed}" fill="{colour}" fill-opacity="{size:g}"/>'
    if kind == "dot":
        fill = "#fff" if hollow else colour
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size:g}" fill="{fill}" stroke="{colour}"/>'
    placed = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:g}" text-anchor="{anchor}"'
    return f'<text {placed} fill="{colour}">{escape(text)}</text>'
