"""Avoids listing every way that a pool of dice can fall, where only a tally or its best dice are read."""

from ocsl import ir, operators
from ocsl.analysis import Slots, block_summary, reads_all, summary
from ocsl.check.model import fresh_slot
from ocsl.dice import BestOfPool, Faces, Pool, Total, faces_of


def _each_die(count: int, faces: Faces) -> tuple[int, ...]:
    faces_of(count, faces)
    return tuple(range(count))


def die_by_die(statement: ir.Statement, before: list[ir.Statement], live: set[int], on_leave: Slots) -> ir.Block:
    """What may stand in for a statement that is the only reader of a pool rolled in `before`; or nothing."""
    if type(statement) is ir.For:
        source, body = statement.items, block_summary(statement.body)
    elif type(statement) is ir.Set:
        source, body = statement.value, block_summary(())
    else:
        return ()
    best = None
    if type(source) is ir.Op and source.function in (operators.highest, operators.lowest):
        best, source = source, source.arguments[1]
        if type(best.arguments[0]) is not ir.Const or best.arguments[0].value < 0:
            return ()
    elif type(statement) is not ir.For or not statement.orderless:
        return ()
    if type(source) is not ir.Load or source.slot in live or source.slot in on_leave or source.slot in body.uses:
        return ()
    roll = _roll_of(source.slot, before)
    if roll is None or not body.writes.isdisjoint(reads_all(roll.arguments)):
        return ()
    if best:
        kept = fresh_slot()
        sample = ir.Sample(
            kept, BestOfPool(best.function is operators.highest), (*roll.arguments, best.arguments[0]), roll.span
        )
        if type(statement) is ir.For:
            return sample, ir.For(statement.slot, ir.Load(kept), statement.body, statement.span)
        assert type(statement) is ir.Set
        return sample, ir.Set(statement.slot, ir.Load(kept))
    assert type(statement) is ir.For
    one_die = ir.Sample(statement.slot, Total(), (ir.Const(1), roll.arguments[1]), roll.span)
    return (
        ir.For(fresh_slot(), ir.Op(_each_die, roll.arguments, roll.span), (one_die, *statement.body), statement.span),
    )


def _roll_of(slot: int, before: list[ir.Statement]) -> ir.Sample | None:
    """The pool in this slot, if nothing since has read it or changed what it was rolled with."""
    written: set[int] = set()
    for statement in reversed(before):
        facts = summary(statement)
        if slot in facts.writes:
            is_pool = type(statement) is ir.Sample and type(statement.chance) is Pool
            return (
                statement
                if type(statement) is ir.Sample
                and is_pool
                and written.isdisjoint(facts.uses)
                and slot not in facts.uses
                else None
            )
        if slot in facts.uses:
            return None
        written |= facts.writes
    return None
