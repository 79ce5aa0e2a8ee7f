"""`lexbridge tables`."""

import json
from dataclasses import asdict

import typer

from lexbridge.cli.evaluate import GoldArgument
from lexbridge.cli.options import EncodingOption, JsonOption, SrcArgument, TgtArgument
from lexbridge.cli.printing import markdown_table
from lexbridge.cli.progress import showing_progress
from lexbridge.cli.train import (
    Comparable,
    Config,
    Dictionary,
    MaxPairs,
    MaxWords,
    Monolingual,
    Overrides,
    Seed,
    Tokenised,
    Vectors,
    Wikipedia,
    given_inputs,
)


def tables(
    src: SrcArgument,
    tgt: TgtArgument,
    gold: GoldArgument,
    comparable: Comparable = None,
    monolingual: Monolingual = None,
    vectors: Vectors = None,
    dictionary: Dictionary = None,
    wikipedia: Wikipedia = None,
    encoding: EncodingOption = None,
    tokenised: Tokenised = False,
    max_pairs: MaxPairs = None,
    max_monolingual_words: MaxWords = None,
    config: Config = None,
    overrides: Overrides = None,
    seed: Seed = 0,
    as_json: JsonOption = False,
) -> None:
    """Make tables 2 to 5 of the topic-seed paper from your own text and gold dictionary."""
    given = dict(locals())

    from lexbridge.models.languages import language_tag
    from lexbridge.training.checks import checked
    from lexbridge.training.loading import check_inputs, load_material
    from lexbridge.training.methods.settings_file import read_settings
    from lexbridge.training.methods.topic_seed import TopicSeed
    from lexbridge.training.methods.topic_seed.tables import paper_tables
    from lexbridge.training.readers.column_order import check_column_order
    from lexbridge.training.readers.dictionary import read_dictionary

    inputs, languages = given_inputs(given), (language_tag(src), language_tag(tgt))
    method = read_settings(TopicSeed, config, overrides or ())
    check_inputs(src, tgt, inputs)
    method.model_copy(update={"strategy": "comparable", "seed_pairs": "coarse"}).check(inputs)
    with showing_progress() as notes:
        pairs = read_dictionary(gold, languages, encoding)
        material = checked(load_material(src, tgt, inputs), seed)
        vocabularies = (
            material.source.vocabulary.ids.__contains__,
            material.target.vocabulary.ids.__contains__,
        )
        check_column_order(gold, languages, pairs, vocabularies)
        made = list(paper_tables(method, material, pairs, seed))
    typer.echo("\n".join(dict.fromkeys(notes)), err=True)
    if as_json:
        typer.echo("\n".join(json.dumps(asdict(table)) for table in made))
        return
    for table in made:
        columns = next(iter(table.cells.values()))
        rows = [[label, *(f"{cell.p1:.1f}" for cell in row.values())] for label, row in table.cells.items()]
        typer.echo(f"\n{table.title} (accuracy at 1, %)\n\n{markdown_table([['', *columns], *rows])}")
