"""A network as SVG. Widths are percentages and text has a fixed size, so it stays legible on any screen."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape

from bpnn.arrays import Array
from bpnn.formats.text import dashed
from bpnn.teaching.notation import neuron_names, weight_places

Spot = tuple[float, float]  # percent from the left, pixels from the top
HEADING, PILL_WIDTH = 26, 84


@dataclass(frozen=True)
class Lit:
    """The part of the network that is being worked on."""

    neurons: Collection[str] = ()
    weights: Collection[str] = ()
    direction: str = "forward"


def _spots(sizes: Sequence[int], height: float, margin: float, top: float, pitch: float) -> list[list[Spot]]:
    layers = []
    for layer, size in enumerate(sizes):
        x, step = margin + (100 - 2 * margin) * layer / (len(sizes) - 1), min(pitch, height / size)
        layers.append([(round(x, 1), round(top + height / 2 + (n - (size - 1) / 2) * step, 1)) for n in range(size)])
    return layers


@lru_cache(maxsize=4000)  # a live view draws the same lines several times a second
def _ends(start: Spot, end: Spot) -> str:
    return f'x1="{start[0]}%" y1="{start[1]}" x2="{end[0]}%" y2="{end[1]}"'


def _edge(start: Spot, end: Spot, weight: float, largest: float, boldest: float = 4) -> str:
    """Colour for the sign, thickness for the size."""
    kind = "positive" if weight > 0 else "negative" if weight < 0 else "neutral"
    return f'<line class="{kind}" {_ends(start, end)} stroke-width="{0.4 + boldest * abs(weight) / largest:.1f}"/>'


def _largest(weights: Sequence[Array]) -> float:
    return max(1.0, *(float(abs(w).max()) for w in weights))


def labelled_diagram(
    weights: Sequence[Array],
    headings: Sequence[str],
    labels: Mapping[str, str],
    notes: Mapping[str, str],
    lit: Lit,
    captions: Mapping[str, str] = {},
    is_given: bool = False,
) -> Markup:
    """`labels` holds the text for any neuron or weight, by name, `notes` a second line for a neuron, and
    `captions` a line beneath it. One that `is_given` has nothing to click, and is low enough to stay above the boxes.
    """
    sizes = (weights[0].shape[0], *(w.shape[1] for w in weights))
    height, largest, values = (
        max(230, (55 if captions else 48) * max(sizes)),
        _largest(weights),
        [w.tolist() for w in weights],
    )
    spots = _spots(sizes, height, 40 / len(sizes), HEADING, 130)
    if is_given and max(sizes) <= 2:
        height = 46 + 100 * (max(sizes) - 1)
        spots = _spots(sizes, 100 * max(sizes), 40 / len(sizes), HEADING - 27, 100)
    edges, targets, flows, tags = [], [], [], []
    for name, (layer, row, column) in weight_places(sizes).items():
        start, end = spots[layer][row], spots[layer + 1][column]
        edges.append(_edge(start, end, values[layer][row][column], largest))
        targets.append(f'<line {_ends(start, end)} data-action="{name}"/>')
        if name in lit.weights:
            flows.append(f'{edges[-1]}<line class="flow" {_ends(start, end)}/>')
        if name in labels:
            # A tag sits towards the end where the lit edges are furthest apart, and away from crossings.
            aside = 0.2 if abs(start[1] - end[1]) > 95 and max(sizes) <= 3 else 0.03 * (start[1] != end[1])
            along = 0.5 + (aside if name in lit.weights and name.split("→")[1] not in lit.neurons else -aside)
            x, y = (a + (b - a) * along for a, b in zip(start, end, strict=True))
            tags.append(
                f'<text class="tag" x="{x:.1f}%" y="{y + 4:.0f}" data-action="{name}">{escape(labels[name])}</text>'
            )
    neurons = [
        _pill(name, spot, [texts.get(name, "") for texts in (labels, notes, captions)], name in lit.neurons, is_given)
        for names, column in zip(neuron_names(sizes), spots, strict=True)
        for name, spot in zip(names, column, strict=True)
    ]
    titles = [
        f'<text class="heading" x="{column[0][0]}%" y="15">{escape(text)}</text>'
        for text, column in zip(headings, spots, strict=True)
    ]
    shown = (
        f"{name}: {', '.join(texts[name] for texts in (labels, notes, captions) if texts.get(name))}."
        for name in (*(name for layer in neuron_names(sizes) for name in layer), *weight_places(sizes))
        if labels.get(name) or notes.get(name)
    )
    in_words = escape(" ".join([f"Layers: {', '.join(headings)}.", *shown]))
    return Markup(
        f'<svg class="network {lit.direction}{" focused" if lit.weights else ""}" width="100%" '
        f'height="{height + HEADING + (8 if captions else 0)}" style="min-width:{116 * len(sizes)}px" '
        f'role="{"img" if is_given else "group"}" aria-label="A {dashed(sizes)} network" aria-description="{in_words}">'
        f'<g class="edges">{"".join(edges)}</g><g class="flows">{"".join(flows)}</g>'
        f'<g class="targets">{"".join(targets)}</g><g>{"".join(neurons + titles)}</g><g>{"".join(tags)}</g></svg>'
    )


def _pill(name: str, spot: Spot, texts: Sequence[str], is_lit: bool, is_given: bool) -> str:
    value, note, caption = texts
    spoken = escape(f"Neuron {name} {value} {note}".strip())
    button = f' data-action="{name}" tabindex="0" role="button" aria-label="{spoken}"'
    return (
        f'<svg x="{spot[0]}%" y="{spot[1]}" class="neuron{" lit" if is_lit else ""}">'
        f"<g{'' if is_given else button}>"
        f'<rect x="{-PILL_WIDTH / 2}" y="-20" width="{PILL_WIDTH}" height="40" rx="13"/>'
        f'<text y="{-3 if note else 5}"><tspan class="name">{name}</tspan> {escape(value)}</text>'
        f'<text class="note{" delta" if note.startswith("δ") else ""}" y="13">{escape(note)}</text></g>'
        f'<text class="caption" y="32">{escape(caption)}</text></svg>'
    )


def compact_diagram(
    weights: Sequence[Array], levels: Sequence[Array], outputs: Sequence[str], height: int = 300
) -> Markup:
    """Circles filled by their `levels`, from 0 to 1, for watching a network rather than reading it."""
    sizes, largest = [len(layer) for layer in levels], max(3.0, _largest(weights))
    spots = _spots(sizes, height, 6, 0, 70)
    edges = [
        _edge(spots[layer][row], spots[layer + 1][column], weight, largest, boldest=6)
        for layer, w in enumerate(weights)
        for row, values in enumerate(w.tolist())
        for column, weight in enumerate(values)
    ]
    circles = [
        f'<circle cx="{x}%" cy="{y}" r="{min(14, 0.42 * height / len(column)):.1f}" style="--level:{level:.0%}"/>'
        for column, layer in zip(spots, levels, strict=True)
        for (x, y), level in zip(column, layer.clip(0, 1).tolist(), strict=True)
    ]
    names = [
        f'<text class="output" x="{x}%" dx="19" y="{y + 5}">{escape(name[:10])}{"…" if len(name) > 10 else ""}</text>'
        for (x, y), name in zip(spots[-1], outputs, strict=True)
    ]
    in_words = [
        f"The weights into layer {n} run from {w.min():.2f} to {w.max():.2f}." for n, w in enumerate(weights, 1)
    ]
    in_words += [
        f"Layer {n} gives {', '.join(f'{level:.2f}' for level in layer.tolist())}."
        for n, layer in enumerate(levels[1:], 1)
        if layer.any()
    ]
    return Markup(
        f'<svg class="network compact" width="100%" height="{height}" role="img" aria-label="A '
        f'{dashed(sizes)} network" aria-description="{" ".join(in_words)} Outputs: {escape(", ".join(outputs))}.">'
        f'<g class="edges">{"".join(edges)}</g>{"".join(circles + names)}</svg>'
    )
