"""A beam's moment envelope as SVG. Sagging is drawn downward, on the side that is in tension."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape

from resimind_lean.domains.beam import Loaded

_WIDTH, _HEIGHT, _MARGIN, _SAMPLES = 860, 400, 60, 48


def draw(spans: Sequence[tuple[str, Fraction, Sequence[Loaded]]], caption: str) -> str:
    """Returns the SVG for spans that are each given as a name, a start and the load cases."""
    band, labels = [], set[tuple[float, float]]()
    for _, start, exact in spans:
        cases = [Loaded(*map(float, case)) for case in exact]
        for x in (cases[0].length * n / _SAMPLES for n in range(_SAMPLES + 1)):
            moments = [case.moment(x) for case in cases]
            band.append((start + x, min(moments), max(moments)))
        turning = [(case.moment(x), start + x) for case in exact for x in case.turning_points()]
        labels |= {
            (float(x), float(moment)) for moment, x in (min(turning), max(turning)) if moment
        }
    low, high = min(0, *(point[1] for point in band)), max(1e-9, *(point[2] for point in band))

    def place(x: float, moment: float) -> tuple[float, float]:
        across, down = x / band[-1][0], (moment - low) / (high - low)
        width, height = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN
        return round(_MARGIN + across * width, 1), round(_MARGIN + down * height, 1)

    def text(x: float, y: float, words: str) -> str:
        return f'<text x="{x}" y="{y}">{escape(words)}</text>'

    outline = [place(x, least) for x, least, _ in band]
    outline += [place(x, most) for x, _, most in reversed(band)]
    axis = place(0, 0)[1]
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        f'<polygon points="{" ".join(f"{x},{y}" for x, y in outline)}" fill="#dbe4ff" stroke="#3b5bdb"/>',
        f'<path d="M{_MARGIN},{axis} H{_WIDTH - _MARGIN}" stroke="black" stroke-width="2"/>',
        *(
            f'<path d="M{place(x, 0)[0]},{axis} l-7,12 h14 z"/>'
            for x in [*(float(s[1]) for s in spans), band[-1][0]]
        ),
        *(
            text(place(float(start + cases[0].length / 2), 0)[0], axis - 8, name)
            for name, start, cases in spans
        ),
        *(
            text(place(x, m)[0], place(x, m)[1] + (18 if m > 0 else -8), f"{m:,.2f}")
            for x, m in sorted(labels)
        ),
        text(_WIDTH / 2, 22, "Moment envelope, kN·m"),
        text(_WIDTH / 2, _HEIGHT - 10, caption),
    ]
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif"'
    return "\n".join([f'{opening} font-size="13" text-anchor="middle">', *parts, "</svg>\n"])
