"""`lexbridge evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from lexbridge.cli.options import (
    DEFAULT_STORE,
    EncodingOption,
    JsonOption,
    NameOption,
    SrcArgument,
    StoreOption,
    TgtArgument,
)
from lexbridge.cli.printing import markdown_table
from lexbridge.cli.progress import showing_progress
from lexbridge.cli.translate import served_lexicon

GoldArgument = Annotated[
    Path, typer.Argument(help="Right answers: a word and a translation on each row (TSV, CSV, xlsx).")
]

_GROUPS = {"all": "All", "different": "Not identical", "high": "High frequency", "low": "Low frequency"}
_FIGURES = {
    "coverage": "Coverage",
    "p1": "Accuracy at 1",
    "p5": "Accuracy at 5",
    "p10": "Accuracy at 10",
    "mrr5": "MRR at 5",
    "mrr": "MRR at 10",
    "recall5": "Recall at 5",
    "recall20": "Recall at 20",
    "calibration_error": "Calibration error",
    "auroc": "AUROC",
}


def evaluate(
    src: SrcArgument,
    tgt: TgtArgument,
    gold: GoldArgument,
    store: StoreOption = DEFAULT_STORE,
    name: NameOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    words: Annotated[bool, typer.Option("--words", help="Print each word's outcome, as JSON lines.")] = False,
) -> None:
    """Score the published lexicon against a gold dictionary."""
    from lexbridge.models.store import Store
    from lexbridge.training import evaluation
    from lexbridge.training.readers.column_order import check_column_order
    from lexbridge.training.readers.dictionary import read_dictionary

    lexicon = served_lexicon(Store(store), src, tgt, name)
    with showing_progress() as notes:
        pairs = read_dictionary(gold, (lexicon.src, lexicon.tgt), encoding)
    check_column_order(gold, (lexicon.src, lexicon.tgt), pairs, (lexicon.source.named, lexicon.target.named))
    result = evaluation.evaluate(lexicon, pairs)
    for note in notes:
        typer.echo(note, err=True)
    groups = result.groups
    if words:
        for outcome in result.outcomes:
            typer.echo(json.dumps(asdict(outcome) | {"rank": outcome.rank}, ensure_ascii=False))
    elif as_json:
        heading = {"src": lexicon.src, "tgt": lexicon.tgt, "version": lexicon.version}
        typer.echo(json.dumps(heading | {group: asdict(scores) for group, scores in groups.items()}))
    else:
        rows = [["", *_GROUPS.values()], ["Words", *(f"{groups[name].words:,}" for name in _GROUPS)]]
        for figure, label in _FIGURES.items():
            values = [getattr(groups[name], figure) if groups[name].words else None for name in _GROUPS]
            rows.append([label, *("-" if value is None else f"{value:.1f}" for value in values)])
        typer.echo(
            f"{lexicon.src}-{lexicon.tgt} version {lexicon.version}, in percent\n\n{markdown_table(rows)}"
        )
