"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_STORE = Path("lexicons")

StoreOption = Annotated[
    Path, typer.Option(envvar="LEXBRIDGE_STORE", metavar="DIR", help="The folder of trained lexicons.")
]
SrcArgument = Annotated[str, typer.Argument(metavar="SRC", help="The source language's code, such as en.")]
TgtArgument = Annotated[str, typer.Argument(metavar="TGT", help="The target language's code, such as id.")]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of text files that declare none.", show_default="UTF-8")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
NameOption = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="One of several lexicons of the pair, such as medical."),
]
