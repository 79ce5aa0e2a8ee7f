"""The published entries as a vocabulary, spelled as the text spells them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lexbridge.models.arrays import NO_WORD, Ids, Mask
from lexbridge.models.languages import Profile
from lexbridge.models.learned import Vocabulary
from lexbridge.training.linalg.sorting import row_hashes
from lexbridge.training.methods.auto.entries.candidates import Entries
from lexbridge.training.methods.auto.entries.spellings import inside_sentences
from lexbridge.training.text.corpus import JOINED

Ways = list[tuple[str, str, float]]
"""A term's spellings, commonest first: the first word, the rest, and how often it is so written."""

# Which spelling of a term is shown. Capitals that open a sentence say little, and titles capitalise anything.
_OPENING_VOTE = 0.1
_LOWER_CASE_VOTES = 3
_BARE_VOTES = 60
"""For a first word with no article joined to it, as a dictionary has it. Names keep theirs."""


def vocabulary_of(entries: Entries, published: Ids, is_name: Mask) -> Vocabulary:
    """`published` holds every word, and is in order. `is_name` is by entry."""
    words, spellings = entries.vocabulary, entries.spellings
    keys, display, counts = list(words.keys), list(words.display), words.counts.copy()
    forms, written = dict(words.forms), dict(words.written)
    added = published[len(words) :]
    seen = np.bincount(entries.occurrences.entries, minlength=len(entries))[added]
    names = added[added < entries.first_term]
    for word, times in zip(entries.members[names, 0].tolist(), seen.tolist(), strict=False):
        display[word], counts[word] = spellings.commonest(word, capitalised=False), counts[word] - times
        display.append(spellings.commonest(word, capitalised=True))
        keys.append(display[-1])
    terms = added[len(names) :]
    for term, ways in zip(terms.tolist(), _ways_of_writing(entries, terms), strict=True):
        members = entries.members[term, : entries.lengths[term]].tolist()
        keys.append(" ".join(words.keys[word] for word in members))
        for first, rest, _ in ways:
            if (form := entries.profile.normalise(first + rest)) != keys[-1] and form not in words.ids:
                forms[form], written[form] = len(keys) - 1, first + rest
        display.append(_shown(ways, words.keys[members[0]], entries.profile, is_name=bool(is_name[term])))
    return Vocabulary(keys, display, np.append(counts, seen), forms, written)


def _shown(ways: Ways, first_key: str, profile: Profile, *, is_name: bool) -> str:
    votes: defaultdict[str, float] = defaultdict(float)
    firsts = {first for first, _, _ in ways}
    for first, rest, vote in ways:
        if not is_name and len(first) <= len(first_key):
            vote *= _BARE_VOTES
        cited = profile.citation_spelling(first, first_key)
        # A name may only seem to start with a particle: Fidel is not `fa` and `yadull`.
        if not is_name or cited in firsts or len(cited) > len(first_key):
            first = cited
        votes[first + rest] += vote * (_LOWER_CASE_VOTES if first.islower() else 1)
    return max(votes, key=votes.__getitem__)


def _ways_of_writing(entries: Entries, terms: Ids) -> Iterator[Ways]:
    text, found = entries.text, entries.occurrences
    is_wanted = np.zeros(len(entries), bool)
    is_wanted[terms] = True
    owners, starts = found.entries[is_wanted[found.entries]], found.starts[is_wanted[found.entries]]
    places = np.minimum(
        starts[:, None] + np.arange(entries.members.shape[1], dtype=np.int32), len(text.tokens) - 1
    )
    # A spelling's place in the list, doubled, and 1 more if no space comes before it.
    pieces = (2 * entries.spellings.of(text) + (text.written() & JOINED > 0))[places]
    pieces[:, 0] |= 1
    pieces[entries.members[owners] == NO_WORD] = NO_WORD
    _, examples, which = np.unique(row_hashes(pieces), return_index=True, return_inverse=True)
    votes = np.bincount(which, np.where(inside_sentences(text)[starts], 1, _OPENING_VOTE))
    order = np.lexsort((-votes, owners[examples]))
    texts = entries.spellings.texts
    rows = zip(pieces[examples[order]].tolist(), votes[order].tolist(), strict=True)
    ways = [
        (
            texts[first >> 1],
            "".join([("" if piece & 1 else " ") + texts[piece >> 1] for piece in rest if piece != NO_WORD]),
            vote,
        )
        for (first, *rest), vote in rows
    ]
    bounds = np.searchsorted(owners[examples[order]], np.append(terms, len(entries))).tolist()
    return (ways[bounds[at] : bounds[at + 1]] for at in range(len(terms)))
