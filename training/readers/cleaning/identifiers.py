"""Names from code, such as `WEEKNUM_OOO`, which the tokeniser would cut into pieces that are not words."""

import regex

from lexbridge.training.readers.cleaning.placeholders import GAP, is_label

# Never part of an address or a setting: those must reach the removal of private values whole.
_IDENTIFIER = regex.compile(
    r"(?<![\p{Latin}\p{M}\d_@=/\\.:%&?#~+-])"
    r"[A-Za-z][A-Za-z0-9]*+(?:_++[A-Za-z0-9]++)++"
    r"(?![\p{Latin}\p{M}_@=/\\]|[.:%&?#~+-]\w)"
)


def without_identifiers(unit: tuple[str, ...]) -> tuple[str, ...]:
    """Those in capitals, and those that a translation repeats. Any other may be a word, like `tập_tin`."""
    if "_" not in "".join(unit):
        return unit
    first, *others = (set(_IDENTIFIER.findall(text)) for text in unit)
    repeated = first.intersection(*others) if others else set()

    def stand_in(name: regex.Match[str]) -> str:
        return GAP if (name[0].isupper() or name[0] in repeated) and not is_label(name) else name[0]

    return tuple(_IDENTIFIER.sub(stand_in, text) for text in unit)
