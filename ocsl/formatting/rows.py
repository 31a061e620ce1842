"""Sets the rows of a table so that their bars line up."""

from collections.abc import Sequence
from itertools import zip_longest

from ocsl.diagnostics import display_width

_WIDEST_COLUMN = 120
"""A longer cell sticks out, so that one paragraph does not push every other row off the screen."""

Cells = Sequence[str]


def aligned_rows(rows: Sequence[tuple[Cells, bool]]) -> list[str]:
    """Each row is its cells as they are written, and whether it is a `|---|` line."""
    columns = zip_longest(*(cells for cells, ruled in rows if not ruled), fillvalue="")
    widths = [max([1, *(each for each in map(display_width, column) if each <= _WIDEST_COLUMN)]) for column in columns]
    lines = []
    for cells, ruled in rows:
        sized = zip(cells, [*widths[: len(cells)], *[1] * (len(cells) - len(widths))], strict=True)
        lines.append("|" + "".join(f"{(_rule if ruled else _cell)(text, width)}|" for text, width in sized))
    return lines


def _cell(text: str, width: int) -> str:
    return f" {text}{' ' * (width - display_width(text))} "


def _rule(text: str, width: int) -> str:
    """Markdown's colons stay, for whoever pastes the table back."""
    return (":" if text.startswith(":") else "-") + "-" * width + (":" if text.endswith(":") else "-")
