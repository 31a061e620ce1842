import argparse
import sys
from pathlib import Path

from editors.generate import notepad, textmate, vim, vscode

ROOT = Path(__file__).resolve().parents[2]
FILES = {
    "grammar/ocsl.tmbundle/Syntaxes/ocsl.tmLanguage": textmate.grammar,
    "grammar/ocsl.udl.xml": notepad.user_defined_language,
    "editors/vim/syntax/ocsl.vim": vim.syntax,
    "editors/vim/indent/ocsl.vim": vim.indent,
    "editors/vscode/language-configuration.json": vscode.language_configuration,
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m editors.generate", description="Writes the editors' grammars.")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    texts = {ROOT / name: make() for name, make in FILES.items()}
    stale = [path for path, text in texts.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    for path in stale:
        print(f"{path.relative_to(ROOT)} {'is out of date: run ' + parser.prog if check else 'written'}")
        if not check:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(texts[path], encoding="utf-8", newline="\n")
    return int(check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
