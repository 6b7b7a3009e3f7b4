"""A run's equity curve and its grid, as plotly figures."""

from typing import Any

from apps.research.engine.spec import Spec
from apps.research.models import Run

Figure = dict[str, Any]
# Below zero to above, in colours that do not rely on red against green.
SCALE = [[0, "#c98a1b"], [0.5, "rgba(140,140,140,0.12)"], [1, "#3b86c4"]]
MOST_CELLS_LABELLED = 100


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
        "x": [f"{each:g}" for each in xs],
        "y": [f"{each:g}" for each in ys],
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
