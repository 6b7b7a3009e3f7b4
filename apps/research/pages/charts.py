"""Research as plotly figures."""

from typing import Any

from django.utils.text import Truncator

from apps.research.engine.digits import written
from apps.research.engine.spec import Spec
from apps.research.models import Run

Figure = dict[str, Any]
# Below zero to above, in colours that do not rely on red against green.
SCALE = [[0, "#c98a1b"], [0.5, "rgba(140,140,140,0.12)"], [1, "#3b86c4"]]
MOST_CELLS_LABELLED = 100
VERDICT_COLOURS = {
    "REFUTED": "var(--learned)",
    "INCONCLUSIVE": "var(--accent)",
    "CONFIRMED": "var(--good)",
}
VERDICT_SYMBOLS = {"REFUTED": "square", "INCONCLUSIVE": "circle", "CONFIRMED": "diamond"}


def equity(curve: dict[str, list], spec: Spec) -> Figure:
    line = {"x": curve["time"], "mode": "lines", "line": {"width": 1.5}, "yhoverformat": ".2f"}
    dev = {"x0": spec.window["dev_start"][:19], "x1": curve["time"][-1], "y0": 0, "y1": 1}
    shading = {"type": "rect", "yref": "paper", "fillcolor": "#8882", "line": {"width": 0}}
    return {
        "data": [
            {**line, "y": curve["strategy"], "name": "Strategy, after costs"},
            {**line, "y": curve["benchmark"], "name": "Benchmark"},
        ],
        "layout": {
            "yaxis": {"title": {"text": "Growth of 1 (log scale)"}, "type": "log"},
            "shapes": [{**dev, **shading, "label": {"text": "DEV", "textposition": "top left"}}],
        },
    }


def heat_maps(run: Run, spec: Spec) -> dict[str, Figure]:
    """Over the two parameters with most values. Any others stay at the judged cell's."""
    varied = sorted(
        (n for n in spec.grid if len(spec.grid[n]) > 1), key=lambda n: -len(spec.grid[n])
    )
    if not varied:
        return {}
    across, down = [*varied, ""][:2]
    fixed = {name: run.judged_cell[name] for name in varied[2:]}
    rows = run.results.filter(metric="effect", cell__contains=fixed).values_list(
        "split", "cell", "value"
    )
    effects = {(split, cell[across], cell.get(down, 0)): value for split, cell, value in rows}
    xs, ys = sorted(spec.grid[across]), sorted(spec.grid.get(down, [0]))
    x, y = xs.index(run.judged_cell[across]), ys.index(run.judged_cell.get(down, 0))
    reach = max([0.5, *map(abs, effects.values())])
    heat = {
        "type": "heatmap",
        "x": [*map(written, xs)],
        "y": [*map(written, ys)],
        "zmin": -reach,
        "zmax": reach,
        "colorscale": SCALE,
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{z:.2f}" if len(xs) * len(ys) <= MOST_CELLS_LABELLED else "",
        "hovertemplate": f"{across} %{{x}}{down and f', {down} %{{y}}'}: %{{z:.2f}}<extra></extra>",
        "colorbar": {"thickness": 8, "outlinewidth": 0, "title": {"text": "Effect"}},
    }
    axis = {"type": "category", "showgrid": False}
    layout = {
        "hovermode": "closest",
        "xaxis": {**axis, "title": {"text": across}},
        "yaxis": {**axis, "title": {"text": down}, "visible": bool(down)},
        "shapes": [{"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}],
    }
    return {
        split: {
            "data": [{**heat, "z": [[effects.get((split, a, b)) for a in xs] for b in ys]}],
            "layout": layout,
        }
        for split in ("TRAIN", "DEV")
    }


def funnel(stages: dict[str, int]) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(stages),
        "x": list(stages.values()),
        "texttemplate": "%{x:,}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": ["var(--accent)"] * (len(stages) - 1) + ["var(--good)"]},
    }
    layout = {
        "bargap": 0.35,
        "margin": {"r": 56, "t": 8},
        "xaxis": {"title": {"text": "Hypotheses that got this far"}},
        "yaxis": {"autorange": "reversed", "showgrid": False, "ticksuffix": "  "},
    }
    return {"data": [bars], "layout": layout}


def forest(hypotheses: list[Any]) -> Figure:
    """Each has a verdict with an effect."""
    data: list[dict[str, Any]] = []
    for state, colour in VERDICT_COLOURS.items():
        own = [each for each in hypotheses if each.state == state]
        effects = [each.verdict.effect for each in own]
        reach = {"array": [e.high - e.value for e in effects], "color": colour, "width": 0}
        data.append(
            {
                **_linked(own),
                "name": state.capitalize(),
                "x": [each.value for each in effects],
                "y": [each.ref for each in own],
                "error_x": {**reach, "arrayminus": [e.value - e.low for e in effects]},
                "text": [each.split for each in effects],
                "marker": {"size": 9, "color": colour, "symbol": VERDICT_SYMBOLS[state]},
                "hovertemplate": "%{hovertext}<br>%{x:.2f} on %{text}<extra></extra>",
            }
        )
    refs = [each.ref for each in hypotheses]
    minimums = {
        "name": "Registered minimum",
        "x": [each.minimum_effect for each in hypotheses],
        "y": refs,
        "mode": "markers",
        "hoverinfo": "skip",
        "marker": {"symbol": "line-ns", "size": 12, "line": {"width": 1.5, "color": "var(--ink)"}},
    }
    layout = {
        "height": 130 + 22 * len(refs),
        "hovermode": "closest",
        "xaxis": {
            "title": {"text": "Effect: annual Sharpe, 90% interval"},
            "zeroline": True,
            "zerolinecolor": "var(--quiet)",
        },
        "yaxis": {
            "categoryarray": refs,
            "tickvals": refs,
            "ticktext": [f"{Truncator(each.claim).chars(52)}  " for each in hypotheses],
            "autorange": "reversed",
            "showgrid": False,
            "ticksuffix": "  ",
        },
    }
    return {"data": [*data, minimums], "layout": layout}


def genealogy(tree: list[tuple[Any, int]]) -> Figure:
    """The members come parents first, each with its depth."""
    place = {each.pk: (depth, row) for row, (each, depth) in enumerate(tree)}
    xs: list[int | None] = []
    ys: list[int | None] = []
    for each, _ in tree:
        if each.parent_id in place:
            (from_x, from_y), (x, y) = place[each.parent_id], place[each.pk]
            xs += [from_x, from_x, x, None]
            ys += [from_y, y, y, None]
    line = {"color": "var(--quiet)", "width": 1}
    data = [
        {"x": xs, "y": ys, "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}
    ]
    for state in dict.fromkeys(each.state for each, _ in tree):
        own = [each for each, _ in tree if each.state == state]
        data.append(
            {
                **_linked(own),
                "name": own[0].get_state_display(),
                "x": [place[each.pk][0] for each in own],
                "y": [place[each.pk][1] for each in own],
                "mode": "markers+text",
                "text": [each.ref for each in own],
                "textposition": "middle right",
                "marker": {
                    "size": 14,
                    "color": VERDICT_COLOURS.get(state, "var(--quiet)"),
                    "symbol": VERDICT_SYMBOLS.get(state, "circle-open"),
                },
                "hovertemplate": "%{hovertext}<extra></extra>",
            }
        )
    generations = max(depth for _, depth in tree) + 1
    layout = {
        "height": 100 + 36 * len(tree),
        "hovermode": "closest",
        "showlegend": True,
        "margin": {"l": 8},
        "xaxis": {
            "title": {"text": "Generation"},
            "dtick": 1,
            "range": [-0.2, generations],
            "showgrid": False,
        },
        "yaxis": {"visible": False, "range": [len(tree) - 0.5, -0.5]},
    }
    return {"data": data, "layout": layout}


def _linked(hypotheses: list[Any]) -> dict[str, Any]:
    """Points that name their claim, and open it on a click."""
    return {
        "mode": "markers",
        "meta": "refs",
        "customdata": [each.ref for each in hypotheses],
        "hovertext": [Truncator(each.claim).chars(70) for each in hypotheses],
    }
