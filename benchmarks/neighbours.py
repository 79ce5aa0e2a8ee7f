"""Training's clustered search against FAISS's inverted files, at equal recall, on a stored lexicon's vectors.

python -m benchmarks.neighbours STORE SRC TGT

Times are processor seconds for one direction, and include building the index.
"""

import sys
from collections.abc import Callable
from time import process_time

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from lexbridge.models.arrays import Floats, Ids
from lexbridge.models.store import Store
from lexbridge.training.linalg.neighbours import Neighbours, nearest
from lexbridge.training.linalg.search import search_clusters, searchable
from lexbridge.training.linalg.space import Space

K = 20
SAMPLE = 2_000
TIMED = 8_000
"""FAISS's search is timed on this many queries, and scaled to all."""
PROBES = 16, 20, 24, 28, 32, 40, 48, 64, 96, 128
REFINED = 2, 3, 5, 8
"""Fast-scan rescores this many times K candidates exactly."""

Recall = Callable[[Ids], float]


def main(store: str, src: str, tgt: str) -> None:
    lexicon = Store(store).lexicon(src, tgt)
    sides = (
        np.concatenate([block for _, block in side.vectors()]) for side in (lexicon.source, lexicon.target)
    )
    by_frequency, target = (vectors[vectors.any(1)] for vectors in sides)
    # Rarer words get fewer clusters, so recall is sampled from all of them.
    order = np.random.default_rng(0).permutation(len(by_frequency))
    source = by_frequency[order]
    exact = nearest(source[:SAMPLE], target, K).ids

    def recall(found: Ids) -> float:
        return float((exact[:, :, None] == found[:SAMPLE, None, :]).any(2).mean())

    clustered(source[:SAMPLE], target[:SAMPLE])  # compiles
    with threadpool_limits(1):
        started = process_time()
        wanted = recall(clustered(by_frequency, target)[order])
        ours = process_time() - started
        print(f"{len(source):,} by {len(target):,} words, {source.shape[1]} dimensions")
        print(f"lexbridge: {ours:.1f} s, recall {wanted:.1%} at {K}")
        for codes in ("Flat", f"PQ{target.shape[1] // 2}x4fs,RFlat"):
            seconds, setting = quickest_faiss(codes, source, target, recall, wanted)
            print(f"FAISS IVF,{codes}: {seconds:.1f} s, {seconds / ours:.1f} times as long ({setting})")


def clustered(source: Floats, target: Floats) -> Ids:
    found = Neighbours.empty(len(source), K)
    with searchable(Space.of(source)) as queries, searchable(Space.of(target)) as members:
        search_clusters(queries, members, found, Neighbours.empty(0, 0))
    return found.ids


def quickest_faiss(
    codes: str, source: Floats, target: Floats, recall: Recall, wanted: float
) -> tuple[float, str]:
    """Of the settings that reach the wanted recall, with as many clusters as ours."""
    started = process_time()
    index = faiss.index_factory(
        target.shape[1], f"IVF{1 + len(target) // 256},{codes}", faiss.METRIC_INNER_PRODUCT
    )
    inverted = faiss.extract_index_ivf(index)
    inverted.cp.niter, inverted.cp.spherical = 5, True
    index.train(target[::5])
    index.add(target)
    building = process_time() - started

    timings = [(np.inf, "no setting reaches that recall")]
    for refined in REFINED if "RFlat" in codes else (1,):
        if refined > 1:
            index.k_factor = refined
        for probes in PROBES:
            inverted.nprobe = probes
            if (reached := recall(index.search(source[:SAMPLE], K)[1])) >= wanted:
                started = process_time()
                searched = len(index.search(source[:TIMED], K)[1])
                seconds = building + (process_time() - started) * len(source) / searched
                timings.append((seconds, f"{probes} probes, {refined * K} candidates, recall {reached:.1%}"))
                break
    return min(timings)


if __name__ == "__main__":
    main(*sys.argv[1:])
