"""Markup and axes, for the figures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from adaboost_ref.reports.wording import short

Box = tuple[float, float, float, float]  # left, top, right, bottom


def tag(name: str, *children: str, **attributes: object) -> str:
    """Children are markup. Users' text comes in through escape() or text()."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value != ""
    )
    return f"<{name}{pairs}>{''.join(children)}</{name}>"


def _attribute(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else escape(str(value))


def text(x: float, y: float, words: str, anchor: str = "middle", **more: object) -> str:
    return tag("text", escape(words), x=x, y=y, text_anchor=anchor, **more)


def _upright(x: float, y: float, words: str) -> str:
    return text(0, 0, words, transform=f"translate({x:.1f} {y:.1f}) rotate(-90)")


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, class_=style)


def circle(x: float, y: float, r: float, style: str) -> str:
    """Written out, since a page may have twenty thousand."""
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r:.1f}" class="{style}"></circle>'


def box(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    size = {"width": abs(x2 - x1), "height": abs(y2 - y1)}
    return tag("rect", x=min(x1, x2), y=min(y1, y2), class_=style, **size)


def path(command: str, shapes: Iterable[Sequence[float]], style: str) -> str:
    """The command once for each shape, with that shape's numbers in its gaps."""
    track = "".join(command.format(*(f"{x:.1f}" for x in shape)) for shape in shapes)
    return track and tag("path", d=track, class_=style)


def picture(width: int, height: int, description: str, *children: str) -> str:
    view = f"0 0 {width} {height}"
    return tag("svg", *children, viewBox=view, role="img", aria_label=description)


def stylesheet(name: str) -> str:
    return Path(__file__).with_name(f"{name}.css").read_text(encoding="utf-8")


def minus(words: str) -> str:
    return words.replace("-", "\N{MINUS SIGN}")


@dataclass(frozen=True)
class Axis:
    """Maps the values from low to high onto the positions from start to end."""

    name: str
    low: float
    high: float
    start: float
    end: float
    whole: bool = False

    def __call__(self, value: float) -> float:
        span = self.high / 2 - self.low / 2  # halved, since the span could overflow
        share = (value / 2 - self.low / 2) / span if span else 0.5
        return self.start + share * (self.end - self.start)

    def value_at(self, position: float) -> float:
        share = (position - self.start) / (self.end - self.start)
        return (1 - share) * self.low + share * self.high

    def ticks(self) -> Sequence[tuple[float, str]]:
        rough = self.high / 8 - self.low / 8
        if 1e-6 < rough < 1e6:
            unit = 10.0 ** math.floor(math.log10(rough))
            step = next(k * unit for k in (1, 2, 5, 10) if k * unit >= rough)
            step = max(step, 1) if self.whole else step
            first, last = self.low / step - 1e-9, self.high / step + 1e-9
            values = [j * step for j in range(math.ceil(first), math.floor(last) + 1)]
            ticks = [(self(v), minus(f"{v:z.12g}")) for v in values]
            longest = max(len(label) for _, label in ticks)
            if longest <= 5:
                crowded = (longest + 1) * 6.5 * len(ticks) > abs(self.end - self.start)
                return ticks[::2] if crowded and self.end > self.start else ticks
        ends = dict.fromkeys((self.low, self.high))
        return [(self(v), minus(f"{v:.4g}")) for v in ends]


def axes(x: Axis, y: Axis | None, frame: Box) -> str:
    """The frame, with ticks and names outside it."""
    left, _, _, bottom = frame
    parts = [
        box(*frame, "frame"),
        text((x.start + x.end) / 2, bottom + 33, short(x.name)),
    ]
    for at, label in x.ticks():
        parts.append(line(at, bottom, at, bottom + 4, "frame"))
        parts.append(text(at, bottom + 17, label))
    if y is not None:
        parts.append(_upright(left - 39, (y.start + y.end) / 2, short(y.name)))
        for at, label in y.ticks():
            beside = text(left - 7, at + 4, label, "end")
            fits = len(label.replace(".", "")) <= 4
            parts.append(line(left - 4, at, left, at, "frame"))
            parts.append(beside if fits else _upright(left - 9, at, label))
    return "".join(parts)
