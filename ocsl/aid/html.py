"""A player aid as one web page, which needs nothing from the network."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ocsl.aid import document
from ocsl.aid.document import Aid, Table, is_amended
from ocsl.aid.plain import text_of

_LONG_CELL = 28
_PAGE_LETTERS = 105
_PAGE_ROWS = 30


def as_html(aid: Aid) -> str:
    environment = Environment(
        loader=PackageLoader("ocsl.aid"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests |= {
        "amended": is_amended,
        "paragraph": lambda block: isinstance(block, document.Paragraph),
        "points": lambda block: isinstance(block, document.Points),
    }
    environment.filters |= {"wordy_columns": _wordy_columns, "size": _size}
    return environment.get_template("aid.html").render(aid=aid)


def _widths(table: Table) -> list[int]:
    return [max(len(text_of(row[at])) for row in table.rows) for at in range(len(table.headings))]


def _wordy_columns(table: Table) -> list[bool]:
    """These are set to the left and may wrap; the others are centred."""
    return [width > _LONG_CELL for width in _widths(table)]


def _size(table: Table) -> str:
    """Classes for a table that needs smaller type to fit across a page, or more than one page."""
    words = [max(map(len, text_of(heading).split()), default=0) for heading in table.headings]
    letters = sum(max(min(width, _LONG_CELL), word) + 2 for width, word in zip(_widths(table), words, strict=True))
    across = "widest" if letters > _PAGE_LETTERS * 4 // 3 else "wide" if letters > _PAGE_LETTERS else ""
    return f"{across} {'long' if len(table.rows) > _PAGE_ROWS else ''}".strip()
