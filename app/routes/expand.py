"""Expanding a search query."""

import time
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from lexbridge.app.errors import ERRORS, RefusalError
from lexbridge.app.limits import Limit
from lexbridge.app.lookups import NOT_MODIFIED, about, json_reply, lexicon_for, not_modified
from lexbridge.app.routing import LookupRoute
from lexbridge.app.schemas import LexiconReply, PairRequest
from lexbridge.app.service import service_of
from lexbridge.app.settings import CommaSeparated
from lexbridge.app.syntaxes import SYNTAXES, UNSTEMMED, render
from lexbridge.app.syntaxes.clauses import FIELD_NAME_PATTERN, FIELD_PATTERN, MAX_FIELDS
from lexbridge.models.collections import NAME_PATTERN, UnknownCollectionError
from lexbridge.models.collections.collection import Collection
from lexbridge.models.expansion.expander import DEFAULT_ALTERNATIVES, Expander
from lexbridge.models.expansion.terms import Found, Operator, Term, as_record
from lexbridge.models.lexicon import Lexicon

# Past either of these, the rest of the work leaves the event loop.
_LONGEST_QUICK_QUERY = 300
_QUICK_SECONDS = 0.005

_FIELD = rf"\s*({FIELD_PATTERN}\s*)?"
_FIELD_STRING = {"type": "string", "pattern": f"^{_FIELD}(,{_FIELD})*$"}
_FIELD_LIST = {"type": "array", "items": _FIELD_STRING, "maxItems": MAX_FIELDS}
_FIELD_FORMS = [
    _FIELD_LIST,
    _FIELD_STRING,
    {
        "type": "object",
        "propertyNames": {"pattern": f"^{FIELD_NAME_PATTERN}$"},
        "additionalProperties": {"type": "number", "minimum": 0, "maximum": 9999},
        "maxProperties": MAX_FIELDS,
    },
]


def _from_boosts(fields: object) -> object:
    if not isinstance(fields, dict):
        return fields
    return [f"{name}^{_decimal(boost)}" for name, boost in fields.items()]


def _decimal(boost: object) -> object:
    """A computed boost, such as 1/3, has more digits than a field may be written with."""
    return f"{boost + 0.0:f}".rstrip("0").rstrip(".") if isinstance(boost, float) else boost


class ExpandRequest(PairRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"src": "en", "tgt": "id", "query": "cheap hotels", "syntax": "lucene"}]
        }
    )

    query: Annotated[str, Limit("max_query_length")] = Field(
        description="Plain text, unless `operators` is true.", examples=["cheap hotels"]
    )
    collection: str | None = Field(
        None,
        description="The documents to be searched, as `lexbridge collection add` named them.",
        json_schema_extra={"pattern": f"^({NAME_PATTERN})?$"},
    )
    operators: bool = Field(False, description='Honour `"a phrase"`, `-word` and `OR`.')
    match: Literal["any", "all"] = Field("any", description="Whether a document must hold every term.")
    syntax: str = Field(
        "lucene", description="How to write `query`.", json_schema_extra={"enum": [*SYNTAXES]}
    )
    fields: Annotated[
        list[str], CommaSeparated, BeforeValidator(_from_boosts), WithJsonSchema({"anyOf": _FIELD_FORMS})
    ] = Field(
        default_factory=list,
        description="The fields to search, each with an optional boost: a list, one string with commas, or "
        "an object of boosts.",
        examples=[["title^2", "body"]],
    )
    max_alternatives: Annotated[int, Limit("max_k")] = Field(
        DEFAULT_ALTERNATIVES, ge=1, description="The most to give for a term."
    )
    min_confidence: float = Field(
        0.0, ge=0, le=1, description="Leave out translations below this confidence."
    )
    inflect: bool | None = Field(
        None, description="Add inflected forms, for an index that does not stem. By default, only for `fts5`."
    )


class ExpandUrlRequest(ExpandRequest):
    fields: Annotated[list[str], CommaSeparated, WithJsonSchema(_FIELD_LIST)] = Field(
        default_factory=list,
        description="The fields to search, each with an optional boost. Repeat it or use commas.",
        examples=[["title^2", "body"]],
    )


class WeightedWord(BaseModel):
    word: str = Field(examples=["hotel"])
    weight: float = Field(gt=0, le=1, description="The weights of one term sum to 1.", examples=[0.8])
    forms: list[str] | None = Field(None, description="With `inflect`: forms that count as the word.")


class ExpandedTerm(BaseModel):
    source: str = Field(description="The word or phrase in the query.", examples=["hotels"])
    alternatives: list[WeightedWord] = Field(description="Heaviest first.")
    confidence: float = Field(
        ge=0, le=1, description="The estimated chance that one of the alternatives is right.", examples=[0.9]
    )
    boost: float = Field(ge=0, le=1, description="Scales the term's score in the query.", examples=[0.97])
    found: Found = Field(description="How the heaviest alternative was found.")
    matched: str | None = Field(None, description="The entry that was translated, if one was.")
    part_of: str | None = Field(None, description="The term of several words that this is a part of.")
    operator: Operator | None = Field(
        None, description="`or` joins it to the term before it. `not` leaves out documents that hold it."
    )
    absent: bool = Field(False, description="The collection uses none of the alternatives.")


class ExpandReply(LexiconReply):
    terms: list[ExpandedTerm]
    query: str | dict[str, Any] = Field(
        description="Ready for the engine: an object for Elasticsearch and OpenSearch, otherwise a string.",
        examples=['("murah") ("hotel"^0.8 OR "penginapan"^0.2)'],
    )


router = APIRouter(route_class=LookupRoute, responses=ERRORS, tags=["expand"])


@router.post("/expand", response_model=ExpandReply)
async def expand_query(asked: ExpandRequest, request: Request) -> Response:
    """Weighted translations of each term in a query, and the same written for a search engine."""
    lexicon = lexicon_for(asked, request)
    collection = _collection(asked.collection, request) if asked.collection else None
    revision = f"{lexicon.revision}-{collection.revision}" if collection else lexicon.revision
    if unchanged := not_modified(request, revision):
        return unchanged
    inflect = asked.syntax in UNSTEMMED if asked.inflect is None else asked.inflect
    expander = Expander(lexicon, collection, asked.max_alternatives, asked.min_confidence, inflect)
    remaining = expander.terms(asked.query, asked.operators)
    terms: list[Term] = []
    if len(asked.query) <= _LONGEST_QUICK_QUERY and _finishes_quickly(remaining, terms):
        return _reply(lexicon, terms, asked, revision)
    terms += await service_of(request).slow.collect(remaining, request)
    return await service_of(request).slow.run(lambda: _reply(lexicon, terms, asked, revision))


@router.get("/expand", response_model=ExpandReply, responses=NOT_MODIFIED)
async def expand_query_in_url(asked: Annotated[ExpandUrlRequest, Query()], request: Request) -> Response:
    """The same as POST, with the parameters in the URL."""
    return await expand_query(asked, request)


def _collection(name: str, request: Request) -> Collection:
    try:
        return service_of(request).store.collections.get(name)
    except UnknownCollectionError as error:
        raise RefusalError(404, "unknown_collection", str(error)) from None


def _finishes_quickly(remaining: Iterator[Term], terms: list[Term]) -> bool:
    end = time.monotonic() + _QUICK_SECONDS
    for term in remaining:
        terms.append(term)
        if time.monotonic() > end:
            return False
    return True


def _reply(lexicon: Lexicon, terms: list[Term], asked: ExpandRequest, revision: str) -> Response:
    reply = about(lexicon)
    reply["terms"] = list(map(as_record, terms))
    reply["query"] = render(terms, asked.syntax, asked.fields, asked.match)
    return json_reply(reply, revision)
