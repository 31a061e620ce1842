"""Every warning about a program."""

from ocsl.check.model import Program
from ocsl.diagnostics import Diagnostic


def warnings_for(program: Program) -> list[Diagnostic]:
    """Only for a program with no errors."""
    return []
