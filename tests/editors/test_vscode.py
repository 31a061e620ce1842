"""The extension: its package, its snippets, and what it does without `ocsl`."""

import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

import ocsl

EXTENSION = Path(__file__).parents[2] / "editors/vscode"
SNIPPETS = json.loads((EXTENSION / "snippets.json").read_text(encoding="utf-8"))

# Stands in for VS Code: any part of it can be called or built on, and the warning is printed.
WITHOUT_OCSL = """
const anything = () => new Proxy(function () {}, { get: (own, name) => (name in own ? own[name] : anything()) });
const vscode = Object.assign(anything(), {
  workspace: { getConfiguration: () => ({ get: () => "ocsl" }), onDidChangeConfiguration() {} },
  window: { showWarningMessage: async (message) => console.log(message) },
});
const Module = require("node:module");
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
require(process.argv[1]).activate({ subscriptions: [] });
"""


@pytest.fixture(scope="module")
def package(node, tmp_path_factory):
    """The folder that the .vsix unpacks to."""
    folder = tmp_path_factory.mktemp("vsix")
    result = subprocess.run([node, EXTENSION / "build.js", folder], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    with zipfile.ZipFile(folder / "ocsl.vsix") as archive:
        archive.extractall(folder / "unpacked")
    return folder / "unpacked/extension"


def test_the_package_holds_all_that_it_names(package):
    manifest = (package / "package.json").read_text(encoding="utf-8")
    named = re.findall(r'"\./([^"]+)"', manifest)
    assert sorted(named) == ["extension.js", "language-configuration.json", "ocsl.tmLanguage", "snippets.json"]
    assert all((package / name).is_file() for name in [*named, "readme.md"])
    assert json.loads(manifest)["version"] == ocsl.__version__


def test_without_ocsl_it_says_how_to_install_it(node, package):
    command = [node, "--eval", WITHOUT_OCSL, package / "extension.js"]
    result = subprocess.run(command, env={"PATH": str(package)}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "pipx install" in result.stdout


def expanded(name):
    """With each blank left as it is offered."""
    body = "\n".join(SNIPPETS[name]["body"]).replace("\t", "  ")
    filled = re.sub(r"\$\{\d+(?::((?:\\\}|[^}])*)|\|([^,|]*)[^}]*)\}", lambda blank: blank[1] or blank[2], body)
    return filled.replace("\\}", "}") + "\n"


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_snippet_expands_to_valid_tidy_rules(name, cli, write):
    amended = {"Amend a table": "Table", "Amend a rule": "Rule"}.get(name)
    path = write(f"{expanded(amended)}\n{expanded(name)}" if amended else expanded(name))
    for command in (["check", "--strict"], ["test"], ["fmt", "--check"]):
        status, out, err = cli(*command, path)
        assert status == 0, out + err
