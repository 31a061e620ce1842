"""Builds Lark's tables from the grammar, and keeps them for the next start."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
import platformdirs

from ocsl import resources
from ocsl.source import Span
from ocsl.syntax import nodes as n
from ocsl.syntax.builder import Builder, Callbacks


class _NoLexer(lark.lexer.Lexer):
    """Lark insists on a lexer; ours is driven from outside, with the parser's state in view."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: object) -> Any:
        return iter(())


class Grammar:
    def __init__(self, parse_text: Callable[[Span], n.Text]) -> None:
        self.lark = _load_lark(resources.GRAMMAR.read_text(encoding="utf-8"), parse_text)
        self.terminals = {terminal.pattern.value: terminal.name for terminal in self.lark.terminals}
        self.spellings = {name: text for text, name in self.terminals.items()}


def _load_lark(grammar: str, parse_text: Callable[[Span], n.Text]) -> lark.Lark:
    """The tables are cached as a pickle, so only ever in the user's own folder."""

    def build(cache_file: Path | None) -> lark.Lark:
        return lark.Lark(
            grammar,
            parser="lalr",
            lexer=_NoLexer,
            start=["declaration", "line", "expr", "rolls"],
            keep_all_tokens=True,
            transformer=Callbacks(Builder(parse_text)),
            cache=str(cache_file) if cache_file else False,
        )

    stamp = hashlib.sha256(f"{grammar}{lark.__version__}{sys.version_info[:2]}".encode()).hexdigest()[:16]
    try:
        cached = platformdirs.user_cache_path("ocsl") / f"grammar-{stamp}.pickle"
        if cached.exists():
            return build(cached)
        cached.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        draft = cached.with_suffix(f".{os.getpid()}")
        parser = build(draft)
    except (OSError, RuntimeError):
        return build(None)
    with suppress(OSError):
        draft.replace(cached)
    return parser
