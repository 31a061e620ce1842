import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from ocsl.cli.main import main

SAMPLES = Path(__file__).parent / "samples"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process: `cli("odds", "dak", "2d6")`."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Writes a file into a scratch folder and gives its path: `write("rule x = 1")`."""

    def write_file(content, name="rules.ocsl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    return write_file
