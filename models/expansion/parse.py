"""The first stage: a query into the words, terms and phrases that are searched for."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from lexbridge.models.expansion.terms import Operator
from lexbridge.models.languages import Profile, loose_key
from lexbridge.models.lexicon import Lexicon

LONGEST_WORD = 255
"""Characters. Search engines index nothing longer."""

_LONGEST_TERM = 6
_LEAST_TERM_CONFIDENCE = 0.3
_LEAST_COMPOUND_TRUST = 0.4
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}]")
# Text whose punctuation is part of what is searched for.
_VERBATIM = regex.compile(
    r"""(?<![\w'])(
        https?://\S*[\w/]
      | [\w.+-]{1,64}@\w[\w-]*(?:\.[\w-]+)+
      | \d+(?:[.,:/٫٬]\d+)+(?!\w)           # 3.14  1,000  12:30
      | [A-Za-z]+(?:\+\+|\#)(?!\w)          # c++  C#
      | [A-Za-z]{1,2}(?:[.:&][A-Za-z])+(?!\w)  # U.S  AT&T  a:b
      | [A-Za-z]{2,60}(?:\.(?:[a-z]{2,4}|[A-Z]{2,4}))+(?!\w)  # ASP.NET  package.json
    )""",
    regex.VERBOSE,
)
_OPERATORS = regex.compile(
    r"""(?P<minus>(?<!\S)-)? (?: ["“„«] (?P<quoted>[^"“”„«»]*) (?:["”“»]|$) )
      | (?<!\S) - (?P<excluded>\p{L}[^\s"]*)
      | (?<!\S) (?P<either>OR) (?!\S)""",
    regex.VERBOSE,
)


class Piece(NamedTuple):
    """A word or a term of several words. Its candidates depend on nothing else in the query."""

    text: str
    key: str
    capital: float = 0.0
    """How far its capitals say that it is a name: 1 inside a sentence, and 0.5 where they may not."""
    is_noun: bool = False
    """A function word that is not used as one."""


class Unit(NamedTuple):
    """What one clause of the query is made from."""

    piece: Piece
    parts: tuple[Piece, ...] = ()
    """The content words of a term or a quoted phrase."""
    operator: Operator | None = None
    is_phrase: bool = False


def parse(lexicon: Lexicon, query: str, operators: bool, min_confidence: float) -> list[Unit]:
    """The query's terms and content words, once each. If it has none, its function words."""
    if not query.isprintable():
        query = _CONTROLS.sub(" ", query)
    profile = lexicon.source.profile
    least = max(min_confidence, _LEAST_TERM_CONFIDENCE)
    stretches = _stretches(query) if operators else [(query, None, False)]
    units: list[Unit] = []
    function_words: list[Unit] = []
    for text, operator, is_phrase in stretches:
        pieces = _pieces(_words(text, profile), lexicon)
        if is_phrase and len(pieces) > 1:
            found = [_joined(pieces, lexicon)._replace(is_phrase=True)]
        elif is_phrase or operator == "not":
            found = [Unit(piece) for piece in pieces]
        else:
            found = list(_units(pieces, lexicon, least))
            function_words += map(Unit, pieces if not found else ())
        for place, unit in enumerate(found):
            is_joined = operator == "or" and place == 0 and units and units[-1].operator != "not"
            units.append(unit._replace(operator=operator) if is_joined or operator == "not" else unit)
    return _once_each(units or function_words)


def compound_parts(lexicon: Lexicon, piece: Piece) -> tuple[Piece, ...]:
    """The two known words that an unknown one is made of: `Hundefutter` is dog and food."""
    if " " in piece.key or lexicon.source.find(piece.key):
        return ()
    reading = next(lexicon.readings(piece.key), None)
    is_trusted = reading and reading.trust >= _LEAST_COMPOUND_TRUST
    return tuple(Piece(row.display, row.key) for row in reading.parts) if reading and is_trusted else ()


def term_of(*pieces: Piece) -> Unit:
    text, key = " ".join(piece.text for piece in pieces), " ".join(piece.key for piece in pieces)
    return Unit(Piece(text, key, max(piece.capital for piece in pieces)), pieces)


def _stretches(query: str) -> Iterator[tuple[str, Operator | None, bool]]:
    """The text between operators, with the operator before it and whether it is in quotes."""
    pending: Operator | None = None
    done = 0
    for found in _OPERATORS.finditer(query):
        if (plain := query[done : found.start()]).strip():
            yield plain, pending, False
            pending = None
        done = found.end()
        if found["either"]:
            pending = "or"
            continue
        if found["excluded"]:
            yield found["excluded"], "not", False
        else:
            yield found["quoted"], "not" if found["minus"] else pending, True
        pending = None
    yield query[done:], pending, False


def _words(text: str, profile: Profile) -> list[str]:
    """As typed. A text without any gives its symbols, which some indices do hold."""
    chunks = profile.tidy(text).split()
    words = []
    for chunk in chunks:
        if chunk.isascii() and chunk.isalnum():
            words.append(chunk)
        elif chunk.isalpha():
            words += profile.split(chunk)
        else:
            for at, piece in enumerate(_VERBATIM.split(chunk)):
                words += [piece] if at % 2 else profile.split(piece)
    return [word for word in words or chunks if len(word) <= LONGEST_WORD]


def _pieces(words: list[str], lexicon: Lexicon) -> list[Piece]:
    profile = lexicon.source.profile
    if any("'" in word or "-" in word for word in words):
        words = [part for word in words for part in _known_parts(word, lexicon)]
    keys = list(map(profile.normalise, words))
    has_lower_case = any(word[0].islower() for word in words)
    is_shouted = len(words) > 1 and all(word == word.upper() for word in words)
    is_keywords = sum(key in lexicon.function_words for key in keys) == 1
    pieces = []
    for at, (word, key) in enumerate(zip(words, keys, strict=True)):
        is_abbreviation = len(word) > 1 and word.isupper() and not is_shouted
        if is_shouted or word == word.lower():
            capital = 0.0
        else:
            capital = 1.0 if is_abbreviation or (at and has_lower_case) else 0.5
        # US and WHO; can opener; vitamin a.
        is_noun = key in lexicon.function_words and (
            is_abbreviation
            or (is_keywords and len(words) > 1 and key in profile.also_content_words)
            or (at > 0 and _is_label(word, is_last=at == len(words) - 1, is_name=capital == 1))
        )
        pieces.append(Piece(word, key, capital, is_noun))
    return pieces


def _is_label(word: str, is_last: bool, is_name: bool) -> bool:
    """A lone letter that no article could be: it ends the query, or is a capital inside it."""
    return len(word) == 1 and word.lower() != word.upper() and (is_last or (is_name and word != "I"))


def _known_parts(word: str, lexicon: Lexicon) -> list[str]:
    """What stands in for an unknown word: `Piketty` for `Piketty's`, and both halves of `pro-reform`."""
    profile = lexicon.source.profile
    key = profile.normalise(word)
    if word.isalpha() or not key.replace("-", "").replace("'", "").isalpha():
        return [word]
    if (entry := lexicon.exact(key, 1, _LEAST_TERM_CONFIDENCE)) and entry.translations:
        return [word]
    bases = set(profile.base_forms(key))
    for part in word.split("'") if "'" in word else ():
        if profile.normalise(part) in bases:
            return [part]
    parts = {profile.normalise(part): part for part in word.split("-") if part}
    is_spelled_otherwise = lexicon.source.known([*bases, key.replace("-", "")])
    if len(parts) < 2 or is_spelled_otherwise or not lexicon.source.known(list(parts)):
        return [word]
    return list(parts.values())


def _units(pieces: list[Piece], lexicon: Lexicon, least: float) -> Iterator[Unit]:
    keys = [piece.key for piece in pieces]
    at = 0
    while at < len(pieces):
        length = _term_length(keys[at : at + _LONGEST_TERM], lexicon, least)
        if length > 1:
            if (term := _joined(pieces[at : at + length], lexicon)).parts:
                yield term
        elif _is_content(pieces[at], lexicon):
            yield Unit(pieces[at])
        at += length


def _term_length(keys: list[str], lexicon: Lexicon, least: float) -> int:
    """The words in the longest term here that the lexicon is fairly sure of; 1 if there is none."""
    while len(keys) > 1 and (found := lexicon.longest_term(keys)):
        length, reading = found
        if lexicon.entry(reading.row, 1, least).translations:
            return length
        keys = keys[: length - 1]
    return 1


def _joined(pieces: list[Piece], lexicon: Lexicon) -> Unit:
    parts = {piece.key: piece for piece in pieces if _is_content(piece, lexicon)}
    return term_of(*pieces)._replace(parts=tuple(parts.values()))


def _is_content(piece: Piece, lexicon: Lexicon) -> bool:
    function_words = lexicon.function_words
    if piece.key in function_words:
        return piece.is_noun
    if loose_key(piece.key) not in _loosely(function_words):
        return True
    # A function word typed without its marks, unless that is a word of its own: Spanish té is no te.
    row = lexicon.source.find(piece.key)
    return row is not None and row.key not in function_words


@lru_cache(maxsize=64)
def _loosely(keys: frozenset[str]) -> frozenset[str]:
    return frozenset(map(loose_key, keys))


def _once_each(units: list[Unit]) -> list[Unit]:
    if any(unit.operator for unit in units):  # a repeat may mean something else beside an operator
        return units
    first: dict[tuple[str, bool], Unit] = {}
    for unit in units:
        first.setdefault((unit.piece.key, unit.is_phrase), unit)
    return list(first.values())
