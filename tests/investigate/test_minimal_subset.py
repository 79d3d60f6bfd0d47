from hypothesis import given
from hypothesis import strategies as st

from tests.support.rewrites import seeded
from trtbot.investigate.minimal_subset import minimal_subset
from trtbot.investigate.search_limit import OutOfTimeError

NODES = [f"node{index}" for index in range(200)]


@seeded
@given(st.sets(st.sampled_from(NODES), min_size=1, max_size=6))
def test_the_search_ends_on_exactly_the_nodes_that_are_needed(needed):
    assert set(minimal_subset(NODES, needed.issubset)) == needed


def test_a_run_of_neighbours_takes_few_trials():
    trials = []

    def suffices(kept):
        trials.append(kept)
        return set(NODES[120:125]) <= set(kept)

    assert minimal_subset(NODES, suffices) == NODES[120:125]
    assert len(trials) < 25


def test_the_best_so_far_is_kept_when_time_runs_out():
    def suffices(kept):
        if len(kept) < 50:
            raise OutOfTimeError
        return "node0" in kept

    assert minimal_subset(NODES, suffices) == NODES[:50]
