"""How each entry is used in its own language. These features tell terms from other runs of words."""

import numpy as np

from lexbridge.models.arrays import NO_WORD, Floats, Ids, Mask
from lexbridge.training.methods.auto.entries.spellings import inside_sentences
from lexbridge.training.runtime.kernels import kernel
from lexbridge.training.text.corpus import Corpus
from lexbridge.training.text.ngrams import Ngrams, Occurrences, continuing

Edges = tuple[Ids, Ids]
"""Each entry's first word, and its last."""

_CONTEXTS = "after_break", "before_break", "after_function_word", "before_function_word", "after_noun_opener"
_COUNT, _INSIDE, _CAPITALISED, _WHOLE = range(len(_CONTEXTS), len(_CONTEXTS) + 4)


def context_features(
    text: Corpus, found: Occurrences, lengths: Ids, edges: Edges, is_capitalised: Mask, is_function: Mask
) -> dict[str, Floats]:
    """What stands before and after each entry, as shares of its occurrences. `is_capitalised` is by token."""
    (first, last), continues = edges, continuing(text)
    totals = _tally(
        (text.tokens, continues, np.append(inside_sentences(text), False), is_capitalised),
        (found.entries, found.starts, lengths),
        is_function,
        _noun_openers(text.tokens, continues, len(is_function)),
    )
    counts = totals[:, _COUNT]
    features = {"log_count": np.log1p(counts), "whole_segments": np.log1p(totals[:, _WHOLE])}
    features["capitals"] = totals[:, _CAPITALISED] / (totals[:, _INSIDE] + 0.1)
    for place, name in enumerate(_CONTEXTS):
        # Against the language's usual share, and smoothed towards it.
        usual = totals[: len(is_function), place].sum() / (len(text.tokens) + 1) + 1e-3
        features[name] = shares = (totals[:, place] / usual + 1) / (counts + 1)
        features[f"first_word_{name}"], features[f"last_word_{name}"] = shares[first], shares[last]
    return features


def cohesion_features(
    ngrams: Ngrams, nodes: Ids, lengths: Ids, edges: Edges, is_function: Mask
) -> dict[str, Floats]:
    """How firmly each entry's words hold together, and how often it is only a part of a longer entry."""
    counts = ngrams.counts.astype(np.float32) + 1e-3
    own, (first, last) = counts[nodes], edges
    features = {"words": lengths.astype(np.float32)}
    for side, shorter, edge in (("right", ngrams.parents, last), ("left", ngrams.suffixes, first)):
        part = np.where(lengths > 1, shorter[nodes], nodes)
        features[f"share_without_{side}_word"] = own / counts[part]
        features[f"share_of_{side}_word"] = own / counts[edge]
        features[f"{side}_information"] = np.log(
            own / counts[part] * counts[: ngrams.words].sum() / counts[edge]
        )
        features[f"{side}_function_word"] = is_function[edge].astype(np.float32)
        longer = np.zeros(len(nodes), np.float32)
        np.maximum.at(longer, longest_parts(shorter, nodes)[lengths > 1], own[lengths > 1])
        features[f"{side}_extension"] = np.asarray(longer / (own + 0.5), np.float32)
    return features


def longest_parts(shorter: Ids, nodes: Ids) -> Ids:
    """The longest entry that each term starts with, by the trie's parents, or ends with, by its suffixes."""
    entry_of_node = np.full(len(shorter) + 1, NO_WORD, np.int32)
    entry_of_node[nodes[::-1]] = np.arange(len(nodes))[::-1]  # a word comes before its name
    parts = shorter[nodes]
    while (is_open := (parts != NO_WORD) & (entry_of_node[parts] == NO_WORD)).any():
        parts[is_open] = shorter[parts[is_open]]
    return entry_of_node[parts]


def connector_features(members: Ids, capitals: Floats, is_function: Mask) -> dict[str, Floats]:
    """Function words inside an entry. Those that names often hold (`of`) also join terms, unlike `to`."""
    is_connector = is_function[members] & (members != NO_WORD)
    holders, connectors = np.nonzero(is_connector)[0], members[is_connector]
    in_names = np.bincount(connectors, capitals[holders], len(is_function))
    shares = in_names / (np.bincount(connectors, minlength=len(is_function)) + 5) / (capitals.mean() + 1e-3)
    return {
        "function_words": is_connector.sum(1).astype(np.float32),
        "connector_in_names": np.where(is_connector, shares[members], 3).min(1).astype(np.float32),
    }


def _noun_openers(tokens: Ids, continues: Mask, words: int) -> Floats:
    """How far each word, like `the`, comes before words that can end a clause. Those are mostly nouns."""
    counts = np.bincount(tokens, minlength=words) + 1
    ends_clause = np.bincount(tokens[~continues[1:]], minlength=words) / counts
    return np.asarray(np.bincount(tokens[:-1], ends_clause[tokens[1:]], words) / counts, np.float32)


@kernel
def _tally(
    text: tuple[Ids, Mask, Mask, Mask], found: tuple[Ids, Ids, Ids], is_function: Mask, openers: Floats
) -> Floats:
    (tokens, continues, is_inside, is_capitalised), (entries, starts, lengths) = text, found
    totals = np.zeros((len(lengths), _WHOLE + 1), np.float32)
    for at, entry in enumerate(entries):
        start, end, total = starts[at], starts[at] + lengths[entry], totals[entry]
        total[0] += not continues[start]
        total[1] += not continues[end]
        if continues[start]:
            total[2] += is_function[tokens[start - 1]]
            total[4] += openers[tokens[start - 1]]
        if continues[end]:
            total[3] += is_function[tokens[end]]
        total[_COUNT] += 1
        if is_inside[start]:
            total[_INSIDE] += 1
            total[_CAPITALISED] += is_capitalised[start] and is_capitalised[end - 1]
        elif not is_inside[end]:
            total[_WHOLE] += 1
    return totals
