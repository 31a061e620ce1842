"""Walks every path of the roller. It is slow but needs no insight, so it serves for `rolling` and for tests."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ocsl import ir, roller
from ocsl.budget import Budget
from ocsl.diagnostics import Fault
from ocsl.dice import Chance
from ocsl.evaluate import Store
from ocsl.exact.weights import Failure
from ocsl.machine import Machine, Solver
from ocsl.steps import STEPS
from ocsl.values import Value


def every_path(
    block: ir.Block, start: Store, solve: Solver, budget: Budget
) -> Iterator[tuple[Store | Failure, Fraction]]:
    """How each sequence of rolls ends, with its chance."""
    path: list[list[tuple[Value, Fraction]]] = []
    taken: list[tuple[Value, Fraction]] = []

    def throw(chance: Chance, arguments: Sequence[Value], machine: Machine) -> tuple[Value, Sequence[Value]]:
        if len(taken) == len(path):
            weights = chance.distribution(arguments, budget)
            total = sum(weights.values())
            path.append([(value, Fraction(weight, total)) for value, weight in weights.items()])
        value, share = path[len(taken)][-1]
        taken.append((value, share * taken[-1][1] if taken else share))
        return value, ()

    while True:
        store = dict(start)
        taken.clear()
        try:
            roller.run(block, store, Machine(throw, solve))
            end: Store | Failure = store
        except Fault as fault:
            end = Failure.of(fault)
        budget.spend(20 + 4 * store[STEPS] + len(store) // 20)
        yield end, taken[-1][1] if taken else Fraction(1)
        while path and len(path[-1]) == 1:
            path.pop()
        if not path:
            return
        path[-1].pop()
