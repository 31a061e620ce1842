"""Reads a position (`--state`, `--set`) as settings for a game."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

from ocsl import types
from ocsl.check import typed as t
from ocsl.check.model import Definition, Local, Program
from ocsl.check.names import a_kind
from ocsl.diagnostics import Diagnostic, Error, Fault, listing, unknown
from ocsl.files import read_source
from ocsl.literals import read_literal, split_list, unquoted
from ocsl.source import Source, Span
from ocsl.types import Type
from ocsl.values import Member, Record, Value, loose, show

_HEADINGS = ("state", "option", "options", "ask", "asks", "roster", "rosters")
_SETTABLE = ("state", "option", "ask", "roster")


def read_position(program: Program, path: Path) -> t.Block:
    source = read_source(path)
    return _Position(program, source).settings(_parse(source))


def read_setting(program: Program, setting: str) -> t.Block:
    """`name=value`, where the name may be `west.level`, `Fort.west.level` or `occupied(west)`."""
    source = Source("--set", setting)
    name, equals, value = source.text.partition("=")
    if not equals:
        raise Fault("a setting is written `name=value`", source.whole())
    data: Any = value
    for part in reversed([unquoted(part.strip()) for part in re.split(r"[.()\[\]]", name) if part.strip()] or [""]):
        data = {part: data}
    return _Position(program, source).settings(data)


def _parse(source: Source) -> Any:
    import json
    import tomllib

    try:
        if source.name.lower().endswith(".json") or source.text.lstrip().startswith("{"):
            return json.loads(source.text, parse_float=str, parse_constant=str, object_pairs_hook=_without_repeats)
        return tomllib.loads(source.text, parse_float=str)
    except json.JSONDecodeError as error:
        raise Fault(f"this is not valid JSON: {error.msg}", Span(source, error.pos, error.pos + 1)) from None
    except Fault as fault:
        raise fault.at(source.whole()) from None
    except ValueError as error:
        message, _, place = str(error).partition(" (at ")
        numbers = [int(each) for each in re.findall("[0-9]+", place)]
        start = source.line_starts[numbers[0] - 1] + numbers[1] - 1 if numbers else len(source.text.rstrip())
        hint = 'Words and dates go in double quotes, as in `today = "1 Mar 1941"` or `garrisoned = "yes"`.'
        raise Fault(f"this is not valid TOML: {message}", Span(source, start, start + 1), hint) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise Fault(f"`{name}` is given twice")
        found[name] = value
    return found


def _find(name: str, among: Mapping[str, Any]) -> Any:
    """By its exact name, or in any case where only one fits."""
    alike = [value for known, value in among.items() if loose(known) == loose(name)]
    return among[name] if name in among else alike[0] if len(alike) == 1 else None


def from_data(data: Any, type_: Type, what: str) -> Value:
    """A value from TOML or JSON, as a value of this type."""
    inner = types.present(type_)
    if isinstance(data, list) and isinstance(inner, types.ListOf):
        return tuple([from_data(item, inner.item, what) for item in data])
    if isinstance(data, dict) and isinstance(inner, types.RecordType):
        if {loose(name) for name in data} != {loose(name) for name in inner.fields}:
            raise Fault(f"{what} needs the fields {listing([f'`{name}`' for name in inner.fields])}, and no others")
        given = {loose(name): value for name, value in data.items()}
        return Record(
            inner.name,
            tuple(inner.fields),
            tuple(from_data(given[loose(name)], each, f"`{name}`") for name, each in inner.fields.items()),
        )
    if isinstance(data, list | dict) or (data is None and not isinstance(type_, types.OrNone)):
        raise Fault(f"{what} must be {types.describe(type_)}")
    if isinstance(data, str) and inner is types.TEXT:
        return data
    data = data.date() if isinstance(data, datetime) else data
    return read_literal(show(data) if isinstance(data, int | date | None) else str(data), type_, what)


class _Position:
    def __init__(self, program: Program, source: Source) -> None:
        self._program, self._source = program, source
        self._cursor = 0
        self._problems: list[Diagnostic] = []
        self._given: set[object] = set()

    def settings(self, data: Any) -> t.Block:
        if not isinstance(data, dict):
            raise Fault("a position is a set of names with their values", self._source.whole())
        found = tuple(self._entries(data, self._setting))
        if self._problems:
            raise Error(*self._problems)
        return found

    def _place(self, name: str) -> Span:
        """Neither parser says where a name stands, so this looks for it, going forward through the file."""
        text, pattern = self._source.text, re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        match = pattern.search(text, self._cursor) or pattern.search(text)
        self._cursor = match.end() if match else self._cursor
        return Span(self._source, *(match.span() if match else (0, 0)))

    def _entries(self, data: Any, read: Any) -> Iterator[t.Statement]:
        if not isinstance(data, dict):
            raise Fault("this needs names and values of its own, as in `west.level = 2`")
        for name, value in data.items():
            span = self._place(name)
            try:
                yield from read(name, value, span)
            except Fault as fault:
                fault.replacement = None
                self._problems.append(fault.at(span).diagnostic)

    def _once(self, key: object, name: str) -> None:
        if key in self._given:
            raise Fault(f"`{name}` is given twice")
        self._given.add(key)

    def _setting(self, name: str, data: Any, span: Span) -> Iterator[t.Statement]:
        program = self._program
        settable = {each.name: each for each in program.of_kind(*_SETTABLE)}
        members = {
            known: [pair for pair in owners if pair[1].kind == "roster"] for known, owners in program.members.items()
        }
        found = _find(name, settable)
        if loose(name) == "today" and program.clock.today:
            self._once("today", name)
            yield t.Jump(span, t.Constant(span, types.PERIOD, from_data(data, types.PERIOD, "`today`")))
        elif isinstance(data, dict) and loose(name) in _HEADINGS and not (found and self._takes_table(found)):
            yield from self._entries(data, self._setting)
        elif found and found.kind == "roster":
            yield from self._entries(
                data, lambda member, fields, _: self._fields(found.type.named(member), found, fields)
            )
        elif found and found.kind == "ask":
            yield from self._answers(found, data, span)
        elif found:
            self._once(found, name)
            yield t.Assign(span, t.Read(span, found.type, found), self._constant(data, found, span))
        elif len(owners := _find(name, members) or []) == 1:
            yield from self._fields(owners[0][0], owners[0][1], data)
        elif owners:
            raise Fault(f"`{name}` could be {listing([f'`{owner.name}.{name}`' for _, owner in owners], 'or')}")
        elif other := _find(name, program.definitions):
            raise Fault(f"`{other.name}` is {a_kind(other)}, so a position cannot set it")
        else:
            known = [
                *settable,
                *(each for each in members if members[each]),
                *(["today"] if program.clock.today else []),
            ]
            hint = "A position sets state, options, asks, roster fields and `today`."
            raise unknown(f"`{name}` is not declared", name, known, span, hint)

    def _takes_table(self, definition: Definition) -> bool:
        return (
            definition.kind == "roster"
            or bool(definition.parameters)
            or isinstance(types.present(definition.type), types.RecordType)
        )

    def _constant(self, data: Any, of: Definition | Local, span: Span) -> t.Expr:
        return t.Constant(span, of.type, from_data(data, of.type, f"`{of.name}`"))

    def _fields(self, member: Member, roster: Definition, data: Any) -> Iterator[t.Statement]:
        def field_setting(name: str, value: Any, span: Span) -> Iterator[t.Statement]:
            field = _find(name, roster.fields)
            if field is None:
                raise unknown(f"`{roster.name}` has no field `{name}`", name, roster.fields, span)
            self._once((member, field), name)
            target = t.FieldRead(
                span, field.type, t.Constant(span, roster.type, member), roster.field_slots[field.name]
            )
            yield t.Assign(span, target, self._constant(value, field, span))

        return self._entries(data, field_setting)

    def _answers(self, ask: Definition, data: Any, span: Span) -> Iterator[t.Statement]:
        def answer(written: str, value: Any, place: Span) -> Iterator[t.Statement]:
            pieces = split_list(written) if len(ask.parameters) > 1 else [written]
            if len(pieces) != len(ask.parameters):
                raise Fault(f"`{ask.name}` takes {listing([f'`{each.name}`' for each in ask.parameters])}")
            arguments = tuple(
                self._constant(piece, each, place) for piece, each in zip(pieces, ask.parameters, strict=True)
            )
            yield t.Answer(place, ask, arguments, self._constant(value, ask, place))

        if ask.parameters and isinstance(data, dict):
            yield from self._entries(data, answer)
        else:
            yield t.Answer(span, ask, None, self._constant(data, ask, span))
