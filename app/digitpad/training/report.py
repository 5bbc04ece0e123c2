"""One HTML page that shows how a model learnt and where it goes wrong. It loads nothing."""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from digitpad.display.drawing import as_png, data_url
from digitpad.models.cards import describe
from digitpad.models.model import Model
from digitpad.nn.network import Network
from digitpad.system.assets import render
from digitpad.system.outputs import replacing
from digitpad.training.inspection import first_weights
from digitpad.training.scores import CLASS_NAMES, Evaluation

SAMPLES_PER_CLASS = 12
MOST_MISTAKES = 36
MOST_NEURONS = 48
CURVE_COLOURS = {"training": "#2563eb", "validation": "#d9480f"}


class Mistake(NamedTuple):
    picture: str
    label: str
    answer: str
    confidence: float


def write_report(path: Path, name: str, model: Model, evaluation: Evaluation) -> None:
    summary = evaluation.summary()
    page = render(
        "report.html",
        name=name,
        network=describe(model.network, model.task),
        parameters=model.network.size,
        recipe=model.recipe | epochs_run(model),
        data=evaluation.data.name,
        summary=summary,
        wrong=summary["count"] - int(evaluation.confusion.trace()),
        curves=[learning_curve(model.history, f) for f in ("loss", "accuracy") if model.history],
        samples=samples(evaluation),
        mistakes=confident_mistakes(evaluation),
        neurons=first_neurons(model.network),
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))


def epochs_run(model: Model) -> dict[str, str]:
    """With early stopping, the recipe's number of epochs is only the most that were allowed."""
    ends = [p for p in model.history if "validation_accuracy" in p and p.get("epoch", 0.5) % 1 == 0]
    if not (ends and model.recipe.get("early_stopping")):
        return {}
    kept = max(ends, key=lambda point: point["validation_accuracy"])
    return {"epochs": f"{ends[-1]['epoch']:g} run, epoch {kept['epoch']:g} kept"}


def learning_curve(history: list[dict[str, float]], measure: str) -> str:
    figure = Figure(figsize=(5, 3.2))
    figure.subplots_adjust(left=0.15, right=0.97, top=0.9, bottom=0.15)
    axes = figure.subplots()
    for part, colour in CURVE_COLOURS.items():
        key = f"{part}_{measure}"
        if points := [(p["epoch"], p[key]) for p in history if p.keys() >= {"epoch", key}]:
            marker = "o" if len(points) < 20 else ""
            axes.plot(*zip(*points, strict=True), color=colour, marker=marker, label=part)
    if axes.lines:
        axes.legend(frameon=False)
    axes.set(title=measure.capitalize(), xlabel="epoch")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if measure == "accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    file = io.BytesIO()
    figure.savefig(file, format="svg")
    return data_url("image/svg+xml", file)


def samples(evaluation: Evaluation) -> dict[str, list[str]]:
    data = evaluation.data
    return {
        CLASS_NAMES[label]: [
            as_png(255 - data.pictures[index])
            for index in np.flatnonzero(data.labels == label)[:SAMPLES_PER_CLASS]
        ]
        for label in np.unique(data.labels)
    }


def confident_mistakes(evaluation: Evaluation) -> list[Mistake]:
    data = evaluation.data
    wrong = np.flatnonzero(evaluation.answers != data.labels)
    return [
        Mistake(
            as_png(255 - data.pictures[index]),
            CLASS_NAMES[data.labels[index]],
            CLASS_NAMES[evaluation.answers[index]],
            float(evaluation.confidence[index]),
        )
        for index in wrong[np.argsort(-evaluation.confidence[wrong])][:MOST_MISTAKES]
    ]


def first_neurons(network: Network) -> list[str]:
    colours = colormaps["RdBu_r"]
    pictures = first_weights(network, MOST_NEURONS)
    return [as_png(colours(0.5 + 0.5 * picture, bytes=True)) for picture in pictures]
