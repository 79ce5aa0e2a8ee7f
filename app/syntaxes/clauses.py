"""What the syntaxes share: fields, the shape of a query, and staying under an engine's limit on clauses."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from lexbridge.models.errors import LexbridgeError
from lexbridge.models.expansion.terms import Alternative, Term

MAX_FIELDS = 32
# Lucene refuses more than 1,024. The rest is left for the caller's own filters.
MAX_CLAUSES = 1000
# An engine that is given no fields may search several for each word.
_ASSUMED_FIELDS = 8
_LONGEST_UNWEIGHTED = 3
_LEAST_UNWEIGHTED_SHARE = 0.45
_FORMS = attrgetter("forms")
FIELD_NAME_PATTERN = r"[A-Za-z0-9_@][A-Za-z0-9_.@-]{0,254}"
FIELD_PATTERN = rf"({FIELD_NAME_PATTERN})(\^[0-9]{{1,4}}(?:\.[0-9]{{1,6}})?)?"
_FIELD = re.compile(FIELD_PATTERN)
# Solr and Elasticsearch read these as instructions about the text after them.
_NOT_FIELDS = frozenset({"_query_", "_val_", "_exists_"})


class Group(NamedTuple):
    """One term's words, heaviest first. A document needs one of them."""

    words: Sequence[Alternative]
    boost: float


class Option(NamedTuple):
    """A term, which a document may hold whole or by its parts."""

    whole: Group
    parts: list[Group]


Clause = list[Option]
"""The terms that OR joins, or one term. With `match=all`, a document must satisfy every clause."""


class Shape(NamedTuple):
    clauses: list[Clause]
    excluded: list[Group]


class Field(NamedTuple):
    name: str
    boost: str
    """As the engines write it after a name: `^2`, or nothing."""


def parse_fields(fields: Sequence[str]) -> list[Field]:
    if len(fields) > MAX_FIELDS:
        raise LexbridgeError(f"{len(fields)} fields were given. The limit is {MAX_FIELDS}.")
    parsed = []
    for field in fields:
        if not (match := _FIELD.fullmatch(field)) or match[1] in _NOT_FIELDS:
            raise LexbridgeError(f"{field[:80]!r} is not a field. Write a name and a boost, such as title^2.")
        parsed.append(Field(match[1], match[2] or ""))
    return parsed


def weighted_shape(terms: Sequence[Term], fields: Sequence[Field], copies: int = 1) -> Shape:
    """`copies` is how many times the syntax writes each word."""
    words = [_with_forms(surest(term) if term.operator == "not" else term.alternatives) for term in terms]
    return shape_of(terms, words, MAX_CLAUSES // (copies * (len(fields) or _ASSUMED_FIELDS)))


def surest(term: Term) -> list[Alternative]:
    """For where there are no weights, and a doubtful word would count as much as a sure one."""
    least = _LEAST_UNWEIGHTED_SHARE * term.alternatives[0].weight
    return [each for each in term.alternatives[:_LONGEST_UNWEIGHTED] if each.weight >= least]


def _with_forms(alternatives: Sequence[Alternative]) -> Sequence[Alternative]:
    """Each form as an alternative of its own, at its word's weight."""
    if not any(map(_FORMS, alternatives)):
        return alternatives
    return [Alternative(form, weight) for word, weight, forms in alternatives for form in (word, *forms)]


def shape_of(terms: Sequence[Term], words: Sequence[Sequence[Alternative]], room: int) -> Shape:
    """`words` has what to write for each term, and `room` is the most words in all."""
    # Shorten the longest groups until all fit. Terms are dropped, from the end, only after that.
    while sum(map(len, words)) > room and (depth := max(map(len, words)) - 1):
        words = [group[:depth] for group in words]
    clauses: list[Clause] = []
    excluded = []
    for term, alternatives in zip(terms, words[:room], strict=False):
        group = Group(alternatives, term.boost)
        if term.operator == "not":
            excluded.append(group)
        elif term.part_of and clauses:
            clauses[-1][-1].parts.append(group)
        elif term.operator == "or" and clauses:
            clauses[-1].append(Option(group, []))
        else:
            clauses.append([Option(group, [])])
    return Shape(clauses, excluded)
