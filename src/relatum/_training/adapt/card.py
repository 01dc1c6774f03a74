"""What a trained model's manifest and card say about where it came from."""

from collections.abc import Mapping, Sequence
from typing import Any

from relatum import __version__
from relatum._training.adapt.corpus import Item
from relatum._training.adapt.run import Outcome

_RUNS = "adaptations"


def about(outcome: Outcome, settings: Mapping[str, object]) -> dict[str, Any]:
    """The starting model's record, which keeps its licence and credits, with this run added."""
    run = {
        "relatum": __version__,
        **settings,
        "starting_scheme": outcome.scheme,
        "learnt": outcome.layers.names(),
        "training": _size(outcome.training),
        "held_out": _size(outcome.held_out),
        "scores": {
            name: {"before": round(before, 4), "after": round(after, 4)}
            for name, (before, after) in outcome.scores.items()
        },
    }
    earlier = outcome.model.about
    return {**earlier, _RUNS: [*earlier.get(_RUNS, ()), run]}


def card(record: Mapping[str, Any]) -> str:
    lines = [
        "# A model from `relatum train`",
        "",
        f"It adapts a model licensed under {record.get('licence', 'unstated terms')}. Those terms apply to "
        "it, as do those of the corpora and of any encoder named below. Its files can hold words from those "
        "corpora.",
    ]
    for run in reversed(record[_RUNS]):
        lines += ["", *_run_lines(run)]
    sources = dict(record.get("training_data", {}))
    if base := record.get("base_encoder"):
        sources = {base["name"]: base["licence"]} | sources
    lines += [
        "",
        "## Sources of the first model",
        "",
        *(f"- {name}: {terms}" for name, terms in sources.items()),
    ]
    return "\n".join(lines) + "\n"


def _size(items: Sequence[Item]) -> dict[str, int]:
    return {"documents": len(items), "words": sum(len(item.text.words) for item in items)}


def _run_lines(run: Mapping[str, Any]) -> list[str]:
    def size(part: str) -> str:
        return f"{run[part]['documents']:,} documents, {run[part]['words']:,} words"

    tuned = f"`{run['encoder']}`" if run["encoder"] else "the starting model's"
    return [
        f"## Trained on {', '.join(f'`{path}`' for path in run['corpora'])}",
        "",
        f"- Started from: `{run['model']}`, with the scheme `{run['starting_scheme']}`",
        f"- Learnt: {', '.join(run['learnt'])}",
        f"- Training data: {size('training')}",
        f"- Encoder: {tuned}, fine-tuned for {run['epochs']} epochs"
        if run["epochs"]
        else "- Encoder: frozen",
        f"- Seed: {run['seed']}",
        "",
        f"| Held out: {size('held_out')} | Starting model | This model |",
        "|---|---|---|",
        *(
            f"| {name} | {100 * s['before']:.1f} | {100 * s['after']:.1f} |"
            for name, s in run["scores"].items()
        ),
    ]
