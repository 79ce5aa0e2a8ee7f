"""Accuracy, MRR and recall of pivot-perceptron before and after the perceptron, in both directions.

python -m benchmarks.pivot_accuracy ko es en GOLD --src-pivot KO EN --tgt-pivot ES EN --comparable KO ES
"""

import argparse
from dataclasses import replace
from pathlib import Path

from lexbridge.cli.printing import markdown_table
from lexbridge.training.loading import load_material
from lexbridge.training.methods.pivot_perceptron import PivotPerceptron
from lexbridge.training.methods.scoring import evaluate_learned
from lexbridge.training.readers.dictionary import read_dictionary
from lexbridge.training.readers.inputs import Inputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("src", "tgt", "pivot"):
        parser.add_argument(name)
    parser.add_argument("gold", type=Path, help="read backwards for the other direction")
    for name in ("--src-pivot", "--tgt-pivot", "--comparable", "--monolingual"):
        parser.add_argument(name, nargs=2, type=Path, required="pivot" in name)
    given = vars(parser.parse_args())
    src, tgt, gold = given.pop("src"), given.pop("tgt"), read_dictionary(given.pop("gold"))
    material = load_material(src, tgt, Inputs(**given))
    no_text = replace(material, comparable=None, source=replace(material.source, monolingual=None))
    stages = {"pivot alone": PivotPerceptron().learn(no_text, 0)} | {
        f"{epochs} epochs": PivotPerceptron(epochs=epochs).learn(material, 0) for epochs in (0, 60)
    }

    rows = [["All / high / low", "Words", "Accuracy at 1", "MRR at 5", "Recall at 20", "Coverage"]]
    for backwards in (False, True):
        for stage, learned in stages.items():
            own, other = (learned.target, learned.source) if backwards else (learned.source, learned.target)
            groups = evaluate_learned(own, other, [(y, x) if backwards else (x, y) for x, y in gold]).groups
            figures = [
                " / ".join(f"{getattr(groups[group], figure):.1f}" for group in ("all", "high", "low"))
                for figure in ("p1", "mrr5", "recall20")
            ]
            label = f"{own.language}-{other.language}, {stage}"
            rows.append([label, str(groups["all"].words), *figures, f"{groups['all'].coverage:.1f}"])
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
