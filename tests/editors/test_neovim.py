"""The Vim plug-in in a real, headless Neovim. Its colours are compared in test_colours.py."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PLUGIN = Path(__file__).parents[2] / "editors/vim"


@pytest.fixture
def in_neovim(nvim, write, tmp_path):
    """Opens a file that holds the text, runs the Lua, and gives back what it returns."""

    def run(text, lua):
        write(text)
        write(f"local found = (function() {lua} end)()\nvim.fn.writefile({{vim.json.encode(found)}}, 'out')", "run.lua")
        command = [nvim, "--clean", "-n", "--headless", "--cmd", f"set runtimepath^={PLUGIN}", "rules.ocsl"]
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        result = subprocess.run(
            [*command, "-S", "run.lua", "-c", "qall!"],
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "XDG_STATE_HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert (tmp_path / "out").exists(), result.stderr
        return json.loads((tmp_path / "out").read_text(encoding="utf-8"))

    return run


def test_file_type_comments_and_groups(in_neovim):
    lua = """
        local group = vim.fn.synIDattr(vim.fn.synIDtrans(vim.fn.synID(2, 10, 1)), "name")
        return { vim.bo.filetype, vim.bo.commentstring, group }
        """
    assert in_neovim("# A comment first\nrule x = 2d6\n", lua) == ["ocsl", "# %s", "Special"]


def test_typing_indents_and_reindenting_changes_nothing(in_neovim):
    lines = [
        "rule cost(n: int = 1) -> int",
        "  if n == 1",
        '    say "one"',
        "  else",
        "    return 2",
        "  return 1",
        "rule twice(n: int) = cost(n)",
        'amend table weather from "weather.csv"',
        "table weather",
        "  modifiers",
        "    late: 1",
    ]
    lua = f"""
        vim.cmd.normal({{ "i" .. table.concat(vim.json.decode([[{json.dumps([*map(str.strip, lines)])} ]]), "\\r") }})
        local typed = vim.fn.getline(1, "$")
        vim.cmd.normal("gg=G")
        return {{ typed, vim.fn.getline(1, "$") }}
        """
    assert in_neovim("", lua) == [lines, lines]


def test_it_receives_a_diagnostic_in_the_right_column(in_neovim):
    lua = """
        vim.lsp.enable("ocsl")
        vim.cmd.edit()
        vim.wait(120000, function() return #vim.diagnostic.get(0) > 0 end, 20)
        local first = vim.diagnostic.get(0)[1]
        return { first.message, vim.fn.getline(first.lnum + 1):sub(first.col + 1, first.end_col) }
        """
    message, marked = in_neovim('state größe: int = 1\nrule x = "🎲 {größee}"\n', lua)
    assert (message, marked) == ("`größee` is not declared; did you mean `größe`?", "größee")
