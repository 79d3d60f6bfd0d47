"""Runs a stateful property test: briefly and alike each time, or for as long as PROPERTY_MINUTES says."""

import itertools
import os
import time

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test


def run_machine(machine, examples, steps):
    minutes = float(os.environ.get("PROPERTY_MINUTES", 0))
    chosen = settings(
        max_examples=20 if minutes else examples,
        stateful_step_count=3 * steps if minutes else steps,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # a step takes too long for shrinking
        suppress_health_check=list(HealthCheck),
    )
    end = time.monotonic() + 60 * minutes
    for number in itertools.count():
        run_state_machine_as_test(seed(number)(lambda: machine()), settings=chosen)
        if time.monotonic() >= end:
            print(f"{machine.__name__} held for the seeds 0 to {number}.")
            return
