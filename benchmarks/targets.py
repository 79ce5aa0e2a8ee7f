"""The project's targets for speed and size, one row each."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.measuring import measure, print_row
from benchmarks.repeated_corpus import repeat_corpus
from benchmarks.service import EMPTY, KNOWN, MISSPELT, median_rate, peer, request_mixes, serving, take_turns
from benchmarks.service_rig import LEXBRIDGE
from benchmarks.training import Result
from benchmarks.workload import SAMPLE, Workload
from lexbridge.models.store import Store
from lexbridge.training.evaluation import evaluate
from lexbridge.training.readers.dictionary import read_dictionary

HEADER = "Work", "lexbridge", "Beside", "Ratio", "Target"
COPIES = 10


def described(result: Result) -> str:
    return f"{result.cost.seconds:,.0f} s, {result.cost.gigabytes:.2f} GB, P@1 {result.accuracy:.1f}"


def print_race(work: str, ours: Result, name: str, theirs: Callable[[], Result | None], target: str) -> None:
    try:
        other = theirs()
    except BaseException:
        print_row(work, described(ours), f"{name} failed", "", target)
        raise
    ratio = f"{other.cost.seconds / ours.cost.seconds:.1f} times as fast" if other else ""
    print_row(work, described(ours), f"{name}: {described(other) if other else 'not given'}", ratio, target)


def articles(given: Workload) -> None:
    print_race(
        "en-ar articles",
        given.from_articles,
        "gensim and VecMap",
        lambda: given.peer and given.peer.from_text("en", "ar", given.articles, given.gold("ar")),
        "3 times, under 3 GB",
    )


def vectors(given: Workload) -> None:
    print_race(
        "en-de vectors and a dictionary",
        given.from_vectors,
        "VecMap",
        lambda: given.peer and given.peer.supervised(given.vector_files, given.gold("de")),
        "4 times, under 3 GB",
    )


def topic_seed(given: Workload) -> None:
    inputs = "--method", "topic-seed", "--comparable", *given.articles

    warming = "--method", "topic-seed", "--comparable", *SAMPLE, "--store", given.folder / "compiled"
    measure([*LEXBRIDGE, "train", "en", "id", *warming])

    def earlier() -> Result:
        store = given.folder / "baseline"
        cost, _ = measure([given.baseline, "train", "en", "ar", *inputs, "--store", store])
        gold = read_dictionary(given.gold("ar").test)
        return Result(cost, evaluate(Store(store).lexicon("en", "ar"), gold).overall.p1)

    print_race(
        "en-ar articles, `topic-seed`",
        given.train("topic-seed", "ar", *inputs),
        "The baseline",
        lambda: given.baseline and earlier(),
        "2 times, P@1 within half a point",
    )


def translate(given: Workload) -> None:
    large = given.large
    mixes = request_mixes(large.src, large.tgt, large.words)
    with peer("empty") as empty, serving(large.store, workers=1) as ours:
        runs = take_turns(
            {EMPTY: (empty, mixes[KNOWN])} | {name: (ours, mixes[name]) for name in (KNOWN, MISSPELT)}
        )
    plain = median_rate(runs[EMPTY])
    for name, target in ((KNOWN, "100%"), (MISSPELT, "33%")):
        rate = median_rate(runs[name])
        print_row(
            name, f"{rate:,.0f} a second", f"An empty route: {plain:,.0f}", f"{rate / plain:.0%}", target
        )


def size(given: Workload) -> None:
    large = given.large
    total = sum(file.stat().st_size for file in large.store.glob(f"*/versions/{large.lexicon.version}/*"))
    print_row(f"A version of {large}", f"{total / 1e6:,.0f} MB", "", "", "under 200 MB")


def scale(given: Workload) -> None:
    once, texts = given.from_articles, [given.folder / original.name for original in given.articles]
    with ProcessPoolExecutor(len(texts), get_context("spawn")) as pool:
        list(pool.map(repeat_corpus, given.articles, [COPIES] * len(texts), texts))
    many = given.train("copies", "ar", "--comparable", *texts)
    ratio = f"{many.cost.seconds / once.cost.seconds:.1f} times as long"
    beside = f"One copy: {described(once)}"
    print_row(
        f"en-ar articles, {COPIES} copies", described(many), beside, ratio, "at most 6 times, under 6 GB"
    )


ROWS = {
    "articles": articles,
    "vectors": vectors,
    "size": size,
    "translate": translate,
    "topic-seed": topic_seed,
    "scale": scale,
}
