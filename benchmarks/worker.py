"""One measurement in a fresh process, since both sides memoise. Prints JSON for `run.py`."""

import json
import sys
import time
from fractions import Fraction

from memory import peak_megabytes


def peer(workload):
    from peers import WORKLOADS

    start = time.perf_counter()
    die = WORKLOADS[workload][2]()
    seconds = time.perf_counter() - start
    return seconds, {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def odds(rules, query):
    import ocsl

    game = ocsl.load(rules).new_game(seed=1)
    start = time.perf_counter()
    found = game.odds(query, exact=True)
    return time.perf_counter() - start, found


def grid(rules, query):
    import ocsl

    game = ocsl.load(rules).new_game(seed=1)
    start = time.perf_counter()
    found = game.grid(query, exact=True)
    return time.perf_counter() - start, {"cells": len(found)}


def sampled(rules, query):
    import ocsl

    game = ocsl.load(rules).new_game(seed=1)
    start = time.perf_counter()
    found = game.odds(query)
    assert not found.exact
    return time.perf_counter() - start, {"samples": found.samples}


def giving_up(rules, query):
    import ocsl

    game = ocsl.load(rules).new_game(seed=1)
    start = time.perf_counter()
    try:
        game.odds(query, exact=True)
    except ocsl.Error:
        return time.perf_counter() - start, {}
    raise AssertionError("this was meant to be past the budget")


def load(rules):
    import ocsl

    ocsl.load("ocs")  # Imports and the grammar are paid once, whatever the size of the rules.
    before = peak_megabytes()
    start = time.perf_counter()
    ocsl.load(rules).new_game(seed=1)
    return time.perf_counter() - start, {"megabytes": peak_megabytes() - before}


if __name__ == "__main__":
    seconds, answer = globals()[sys.argv[1]](*sys.argv[2:])
    sys.set_int_max_str_digits(0)
    answer = {str(value): str(chance) for value, chance in answer.items()}
    print(json.dumps({"seconds": seconds, "answer": answer, "megabytes": peak_megabytes()}))
