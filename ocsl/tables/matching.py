"""Finds the row (or column) that matches, and the rows that would match the same value."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from ocsl.tables.keys import HIGHEST, LOWEST, Interval, Key, Position, position_of
from ocsl.values import Value

Keys = tuple[Key, ...]


class Matcher:
    """A table's rows, or its columns, by their keys."""

    def __init__(self, rows: Sequence[Keys]) -> None:
        self.rows = rows
        self.otherwise = next((at for at, keys in enumerate(rows) if keys[0].is_else), None)
        self.naturals = [at for at, keys in enumerate(rows) if keys[0].natural]
        self.ordinary = [at for at, keys in enumerate(rows) if not keys[0].is_else and not keys[0].natural]

    def find(self, values: Sequence[Value], natural: Value = None) -> int | None:
        for at in self.naturals:
            if self.rows[at][0].holds(position_of(natural)):
                return at
        positions = [position_of(value) for value in values]
        matches = [
            at
            for at in self._index.candidates(positions)
            if all(key.holds(position) for key, position in zip(self.rows[at], positions, strict=True))
        ]
        if len(matches) > 1:
            return max(matches, key=lambda at: [key.step or LOWEST for key in self.rows[at]])
        return matches[0] if matches else self.otherwise

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self.rows, self.ordinary)

    def overlaps(self) -> Iterator[tuple[int, int, list[Interval]]]:
        """Pairs of rows that clash, each later row once, with what they share in each key position."""
        reported: set[int] = set()
        elses = [at for at, keys in enumerate(self.rows) if keys[0].is_else]
        for later in elses[1:]:
            yield elses[0], later, []
        for group in (self.naturals, self.ordinary):
            for earlier, later in _suspects(self.rows, group, 0):
                shared = [_shared(*pair) for pair in zip(self.rows[earlier], self.rows[later], strict=True)]
                if later not in reported and all(shared):
                    reported.add(later)
                    yield earlier, later, [interval for interval in shared if interval]


class _Index:
    """Narrows a look-up to a few rows, by the key position that tells them apart best."""

    def __init__(self, rows: Sequence[Keys], ordinary: list[int]) -> None:
        width = len(rows[ordinary[0]]) if ordinary else 0
        self._position, self._everywhere = 0, ordinary
        self._starts: list[Position] = []
        self._groups: list[list[int]] = []
        for position in range(width):
            # A step reaches past its own start, so only a lone key can be narrowed by its steps.
            if width > 1 and any(rows[at][position].step for at in ordinary):
                continue
            narrow = [at for at in ordinary if not rows[at][position].is_any]
            clusters = list(_clusters(rows, narrow, position))
            if len(clusters) > len(self._groups):
                self._position = position
                self._everywhere = [at for at in ordinary if rows[at][position].is_any]
                self._starts = [start for start, _ in clusters]
                self._groups = [group for _, group in clusters]

    def candidates(self, positions: list[Position]) -> list[int]:
        nearest = bisect_right(self._starts, positions[self._position]) - 1
        return self._everywhere + self._groups[nearest] if nearest >= 0 else self._everywhere


def _clusters(rows: Sequence[Keys], among: list[int], position: int) -> Iterator[tuple[Position, list[int]]]:
    """Runs of rows whose keys in this position touch, each with the place where it starts."""
    group: dict[int, None] = {}
    start, reach = LOWEST, HIGHEST
    for (low, high), at in sorted((claim, row) for row in among for claim in rows[row][position].claims):
        if group and low > reach:
            yield start, sorted(group)
            group = {}
        start, reach = (start, max(reach, high)) if group else (low, high)
        group[at] = None
    if group:
        yield start, sorted(group)


def _suspects(rows: Sequence[Keys], among: list[int], position: int) -> Iterator[tuple[int, int]]:
    if len(among) < 2:
        return
    if position == len(rows[among[0]]):
        yield from combinations(among, 2)
        return
    for _, group in _clusters(rows, among, position):
        yield from _suspects(rows, group, position + 1)


def _shared(first: Key, second: Key) -> Interval | None:
    for low, high in first.claims:
        for other_low, other_high in second.claims:
            if max(low, other_low) <= min(high, other_high):
                return max(low, other_low), min(high, other_high)
    return None


def covers(wide: Key, narrow: Key) -> bool:
    """Whether an amendment's column key takes in the whole of one of the table's columns."""
    if wide.is_any or narrow.is_else:
        return wide.is_any or wide.is_else
    if narrow.step is not None:
        return wide.step == narrow.step or (wide.step is None and wide.holds(narrow.step))
    return all(any(low <= start and end <= high for low, high in wide.intervals) for start, end in narrow.intervals)


def cuts_through(wide: Key, narrow: Key) -> bool:
    """Whether it takes in only a part of that column."""
    touches = any(max(a, c) <= min(b, d) for a, b in wide.intervals for c, d in narrow.intervals)
    return narrow.step is None and touches and not covers(wide, narrow)
