"""The answers to a query that ends in `for`, as a table."""

from fractions import Fraction

from ocsl import types
from ocsl.render.distribution import distribution_lines, sampling_notice, show_chance, show_mean
from ocsl.render.terminal import Line, Styled, aligned
from ocsl.results import Distribution, Grid
from ocsl.values import Value, show


def describe_cell(grid: Grid, values: tuple[Value, ...]) -> str:
    return ", ".join(
        f"{name} = {show(value, grid.half_months)}" for name, value in zip(grid.names, values, strict=False)
    )


def grid_lines(grid: Grid, block: str = "█") -> list[Line]:
    """One figure a cell where a figure says it all; otherwise each cell's outcomes."""
    cells: list[tuple[tuple[Value, ...], Distribution]] = grid.cells
    notice = next((sampling_notice(found) for _, found in cells if found.samples), [])
    if not any(found.refused for _, found in cells):
        if all(len(found.outcomes) == 1 and not found.samples for _, found in cells):
            return _figures(grid, "", [show(next(iter(found.outcomes)), grid.half_months) for _, found in cells])
        if cells[0][1].type is types.BOOL and not notice:
            return _figures(
                grid, "chance of yes", [show_chance(found, found.outcomes.get(True, Fraction(0))) for _, found in cells]
            )
        if len(grid.names) == 2 and not notice and all(found.mean is not None for _, found in cells):
            return _figures(grid, "mean", [show_mean(found) or "" for _, found in cells])
    lines: list[Line] = []
    for values, found in cells:
        lines += ["", Styled(describe_cell(grid, values), "bold"), *distribution_lines(found, block)]
    return lines[1:]


def _figures(grid: Grid, title: str, figures: list[str]) -> list[Line]:
    labels = [[show(value, grid.half_months) for value in values] for values, _ in grid.cells]
    if len(grid.names) == 1:
        table = [[*grid.names, title], *([*label, figure] for label, figure in zip(labels, figures, strict=True))]
        return aligned(table, right=(0, 1))
    columns = list(dict.fromkeys(label[-1] for label in labels))
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for label, figure in zip(labels, figures, strict=True):
        rows.setdefault(tuple(label[:-1]), {})[label[-1]] = figure
    table = [[*grid.names[:-2], f"{grid.names[-2]} \\ {grid.names[-1]}", *columns]]
    table += [[*start, *(row.get(column, "") for column in columns)] for start, row in rows.items()]
    return [*([title] if title else []), *aligned(table, right=range(len(table[0])))]
