"""The rules in the order of their files and sections."""

from attrs import Factory, define

from ocsl.check.model import Layer, Program
from ocsl.loading import RuleFile
from ocsl.reading.entries import all_entries
from ocsl.reading.model import Entry
from ocsl.syntax import nodes as n


@define(eq=False, repr=False)
class Section:
    """What stands under one `section` line, or above a file's first. Each item is declared or amended here."""

    file: RuleFile
    node: n.Section | None
    items: list[tuple[Entry, Layer]] = Factory(list)

    @property
    def title(self) -> str:
        return str(self.node or "")

    @property
    def description(self) -> str:
        return self.file.module.description(self.node) if self.node else ""


def outline(program: Program) -> list[Section]:
    """Used files come first, as they load. A section that holds only examples is left out."""
    items = {layer.origin.node: (entry, layer) for entry in all_entries(program) for layer in entry.layers}
    sections = []
    for file in program.loaded.files:
        sections.append(Section(file, None))
        for node in file.module.declarations:
            if isinstance(node, n.Section):
                sections.append(Section(file, node))
            elif node in items:
                sections[-1].items.append(items[node])
    return [each for each in sections if each.items or each.description]


def title_description(program: Program, title: str) -> str:
    """The `##` text above the `ruleset` line that gives this title."""
    for file in program.loaded.files:
        for node in file.module.declarations:
            if isinstance(node, n.Title) and node.text == title:
                return file.module.description(node)
    return ""
