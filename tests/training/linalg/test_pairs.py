import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.models.arrays import NO_WORD
from lexbridge.training.linalg.pairs import Pairs


def pairs_of(listed):
    return Pairs(*np.int32(listed).reshape(-1, 2).T.copy())


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), unique=True),
    st.lists(st.tuples(st.integers(NO_WORD, 7), st.integers(NO_WORD, 7))),
)
def test_positions_are_those_of_a_plain_search(listed, wanted):
    expected = [listed.index(pair) if pair in listed else NO_WORD for pair in wanted]
    assert pairs_of(listed).positions_of(pairs_of(wanted)).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_distinct_pairs_are_in_order_and_give_the_list_back(listed):
    distinct, which = pairs_of(listed).distinct()
    assert list(distinct) == list(Pairs.union(pairs_of(listed))) == sorted(set(listed))
    assert list(distinct[which]) == listed
