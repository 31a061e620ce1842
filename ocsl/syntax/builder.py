"""Makes a node for each rule of the grammar. A method is named for its rule and takes its children."""

import re
from collections.abc import Callable
from datetime import date
from itertools import pairwise
from typing import Any

from attrs import evolve

from ocsl import limits
from ocsl.dates import Calendar, days_in_month, read_date
from ocsl.diagnostics import Fault, PastLimit
from ocsl.dice import D66, Total
from ocsl.numerals import read_number
from ocsl.source import Span, composed
from ocsl.syntax import nodes as n
from ocsl.syntax.lexer import DICE_PATTERN, Token
from ocsl.syntax.rows import split_row
from ocsl.values import Period, Rational

_PUNCTUATION = frozenset({"", "(", ")", "[", "]", ",", ":", ";", ".", "->"})
_WORD_VALUES = {"yes": True, "true": True, "no": False, "false": False, "none": None}
_TABLE_ORDER = "The order is: `let` lines, `roll` or `rows`, `modifiers`, `columns`, `shifts`, then the rows."


class Parts(n.Node):
    """Several children on their way to the rule above."""

    __slots__ = ("items",)
    items: tuple[Any, ...]

    def __init__(self, span: Span, *items: Any) -> None:
        super().__init__(span)
        object.__setattr__(self, "items", items)


def _items(parts: Parts | None) -> tuple[Any, ...]:
    return parts.items if parts else ()


def _name(token: Token) -> n.Name:
    return n.Name(token.span, token.text if token.type == "NAME" else _plain(token))


def _plain(token: Token) -> str:
    """A quoted text in which braces are only braces."""
    return composed(re.sub(r'\\(["\\])|([{}])\2', r"\1\2", token.text[1:-1]))


def _words(*tokens: Token) -> n.Name:
    return n.Name(tokens[0].span.through(tokens[-1].span), " ".join(token.text for token in tokens))


def _number(token: Token) -> Rational:
    try:
        return read_number(token.text)
    except Fault as fault:
        raise fault.at(token.span) from None


class Builder:
    def __init__(self, read_text: Callable[[Span], n.Text]) -> None:
        self._read_text = read_text

    def build(self, rule: str, children: list[Any]) -> n.Node:
        """Hands the rule's method its span and its meaningful children."""
        if len(children) == 1:
            span = children[0].span
        else:
            first, last = (
                children[0] or next(filter(None, children)),
                children[-1] or next(filter(None, children[::-1])),
            )
            span = Span(first.span.source, first.span.start, last.span.end)
            children = [each for each in children if type(each) is not Token or each.text not in _PUNCTUATION]
        try:
            node: n.Node = getattr(self, rule)(span, *children)
        except Fault as fault:
            raise fault.at(span) from None
        return node

    # Declarations

    def title(self, span: Span, _: Token, text: Token) -> n.Title:
        return n.Title(span, _plain(text))

    def use_file(self, span: Span, _: Token, text: Token) -> n.Use:
        return n.Use(text.span, composed(text.text[1:-1]), bundled=False)

    def use_bundled(self, span: Span, _: Token, *path: Token) -> n.Use:
        return n.Use(_words(*path).span, "".join(token.text for token in path), bundled=True)

    def section(self, span: Span, _: Token, number: Token, title: Token | None) -> n.Section:
        return n.Section(span, _plain(number), _plain(title) if title else "")

    def choice(self, span: Span, _: Token, name: Token, __: Token, members: n.Members) -> n.Definition:
        return n.Definition(span, "choice", _name(name), members)

    def members(self, span: Span, *names: Token) -> n.Members:
        return n.Members(span, names=tuple(map(_name, names)))

    def measure(self, span: Span, _: Token, name: Token, *sizes: Any) -> n.Definition:
        units = n.Units(span, tuple(size.items for size in sizes[::2]))
        return n.Definition(span, "measure", _name(name), units)

    def unit_size(self, span: Span, number: Token, unit: Token) -> Parts:
        return Parts(span, _number(number), _name(unit))

    def record(self, span: Span, _: Token, name: Token, *fields: n.Field) -> n.Definition:
        return n.Definition(span, "record", _name(name), n.Members(span, fields=fields))

    def roster(self, span: Span, _: Token, name: Token, body: n.Members) -> n.Definition:
        return n.Definition(span, "roster", _name(name), body)

    def roster_body(self, span: Span, *lines: Any) -> n.Members:
        fields = tuple(line for line in lines if isinstance(line, n.Field))
        return n.Members(span, fields=fields, rows=self._rows(lines))

    def _rows(self, lines: tuple[Any, ...]) -> tuple[n.RowSource, ...]:
        rows = [split_row(line.span)[0] if isinstance(line, Token) else line for line in lines]
        rows = [row for row in rows if isinstance(row, n.RowSource)]
        for earlier, later in pairwise(rows):
            if not isinstance(earlier, n.Row) or not isinstance(later, n.Row):
                raise Fault("give the rows in one way only: written out, `from` a file, or `missing`", later.span)
        return tuple(rows)

    def field(self, span: Span, name: Token, type_: n.TypeName, _: Token | None, default: n.Expr | None) -> n.Field:
        return n.Field(span, _name(name), type_, default)

    def parameters(self, span: Span, *fields: n.Field) -> Parts:
        return Parts(span, *fields)

    def variable(self, span: Span, keyword: Token, field: n.Field) -> n.Definition:
        return n.Definition(span, keyword.text, field.name, field.default, type=field.type)

    def ask(
        self, span: Span, _: Token, name: Token, parameters: Parts | None, type_: n.TypeName, *default: Any
    ) -> n.Definition:
        return n.Definition(span, "ask", _name(name), default[-1], _items(parameters), type_)

    def rule(self, span: Span, keyword: Token, name: Token, parameters: Parts | None, *rest: Any) -> n.Definition:
        """Also a table, modifiers or an action: a body, perhaps after a result type."""
        type_ = rest[-2] if len(rest) > 1 else None
        return n.Definition(span, keyword.text, _name(name), rest[-1], _items(parameters), type_)

    table = modifiers = action = rule

    def value_body(self, span: Span, _: Token, value: n.Expr) -> n.Expr:
        return value

    when = given = value_body

    def note(self, span: Span, _: Token, name: Token, text: Token) -> n.Definition:
        return n.Definition(span, "note", _name(name), self.text(text.span, text))

    def note_body(self, span: Span, *tokens: Token) -> n.Text:
        return self.text(tokens[-1].span, tokens[-1])

    def modifier_lines(self, span: Span, *lines: n.Modifier) -> n.ModifierLines:
        return n.ModifierLines(span, lines)

    def modifier(self, span: Span, label: Token, value: n.Expr, _: Token | None, test: n.Expr | None) -> n.Modifier:
        return n.Modifier(span, _name(label), value, test)

    def dropped_modifier(self, span: Span, _: Token, label: Token) -> n.Modifier:
        return n.Modifier(span, _name(label), None, None)

    def table_part(self, span: Span, keyword: Token, *values: n.Node) -> Parts:
        return Parts(keyword.span, keyword.text, values)

    def table_body(self, span: Span, *lines: Any) -> n.TableBody:
        parts: dict[str, Any] = {}
        for position, line in enumerate(lines):
            if isinstance(line, n.Let) and position and not isinstance(lines[position - 1], n.Let):
                raise Fault("a table's `let` lines come first", line.span, _TABLE_ORDER)
            if isinstance(line, Parts):
                keyword, values = line.items
                if keyword in parts:
                    raise Fault(f"this table already has a `{keyword}` line", line.span)
                if {keyword, *parts} >= {"roll", "rows"}:
                    raise Fault("a table has either `roll` or `rows`, not both", line.span)
                parts[keyword] = values if keyword == "rows" else values[0]
        lets = tuple(line for line in lines if isinstance(line, n.Let))
        return n.TableBody(span, lets, keys=parts.pop("rows", ()), rows=self._rows(lines), **parts)

    def rows_file(self, span: Span, _: Token, path: Token) -> n.RowsFile:
        return n.RowsFile(path.span, composed(path.text[1:-1]))

    def calendar(self, span: Span, _: Token, kind: Token, *rest: Token) -> n.CalendarDeclaration:
        days: list[Any] = [_number(token) for token in rest if token.type == "NUMBER"]
        if any(not isinstance(day, int) or not 1 <= day <= 31 for day in days) or days != sorted(set(days)):
            raise Fault("a calendar's days run from 1 to 31, each once and in rising order")
        days = days or ([1, 16] if kind.text == "half" else [1])
        start = self.date(rest[-1].span, rest[-1]).value
        if isinstance(start, Period) and days[0] <= days_in_month(start.first.year, start.first.month):
            start = start.first.replace(day=days[0])
        if not isinstance(start, date) or start.day not in days:
            hint = f"Turns fall on these days of the month: {', '.join(map(str, days))}."
            raise Fault(f"the calendar cannot start on {rest[-1].text}, which is not a turn", rest[-1].span, hint)
        return n.CalendarDeclaration(span, Calendar(tuple(days), start, kind.text == "half"))

    def sequence(self, span: Span, _: Token, phases: Parts) -> n.SequenceDeclaration:
        return n.SequenceDeclaration(span, phases.items)

    def phases(self, span: Span, *phases: n.Node) -> Parts:
        return Parts(span, *phases)

    def phase_loop(self, span: Span, _: Token, name: Token, __: Token, items: n.Expr, phases: Parts) -> n.PhaseLoop:
        return n.PhaseLoop(span, n.ForClause(span, _name(name), items, None), phases.items)

    def trigger(self, span: Span, _: Token, name: Token, *rest: Any) -> n.Definition:
        *clauses, when, body = rest
        said: dict[str, n.Name] = {}
        for clause in clauses:
            keyword, *words = clause.items
            if keyword.text in said:
                raise Fault(f"this trigger already has `{keyword.text}`", clause.span)
            said[keyword.text] = _words(*(words or [keyword]))
        timing = n.Timing(name.span, said.get("on"), said.get("before"), "once" in said, when)
        return n.Definition(span, "trigger", _name(name), body, timing=timing)

    trigger_clause = rolls = phases

    def amend_value(
        self, span: Span, verb: Token, kind: Token, name: Token, body: n.Body, when: n.Expr | None = None
    ) -> n.Amendment:
        return n.Amendment(span, verb.text, kind.text, _name(name), body, when)

    def amend_block(
        self, span: Span, verb: Token, kind: Token, name: Token, when: n.Expr | None, body: n.Body = None
    ) -> n.Amendment:
        return self.amend_value(span, verb, kind, name, body, when)

    repeal = amend_block

    def amend_from_file(
        self, span: Span, verb: Token, kind: Token, name: Token, file: n.RowsFile, when: n.Expr | None
    ) -> n.Amendment:
        return self.amend_value(span, verb, kind, name, n.TableBody(file.span, rows=(file,)), when)

    def amend_members(self, span: Span, verb: Token, kind: Token, name: Token, *rest: Any) -> n.Amendment:
        return self.amend_value(span, verb, kind, name, rest[-1])

    def amend_clock(self, span: Span, _: Token, clock: n.CalendarDeclaration) -> n.CalendarDeclaration:
        return evolve(clock, span=span, amends=True)

    def example(self, span: Span, _: Token, title: Token, body: n.Block) -> n.Example:
        return n.Example(span, _plain(title), body)

    # Types

    def named_type(self, span: Span, name: Token) -> n.TypeName:
        return n.TypeName(span, _name(name))

    def list_type(self, span: Span, name: Token, _: Token, item: n.TypeName) -> n.TypeName:
        return n.TypeName(span, _name(name), item)

    def range_type(self, span: Span, low: n.Literal, _: Token, high: n.Literal) -> n.TypeName:
        return n.TypeName(span, bounds=(low.value, high.value))

    def optional_type(self, span: Span, inner: n.TypeName, *_: Token) -> n.TypeName:
        return evolve(inner, span=span, optional=True)

    def grouped_type(self, span: Span, inner: n.TypeName) -> n.TypeName:
        return evolve(inner, span=span)

    def bound(self, span: Span, *tokens: Token) -> n.Literal:
        return n.Literal(span, _number(tokens[-1]) * (-1 if tokens[0].text == "-" else 1))

    # Statements

    def block(self, span: Span, *statements: n.Statement) -> n.Block:
        return n.Block(span, statements)

    line = block

    def finished_line(self, span: Span, statement: n.Statement) -> n.Statement:
        return statement

    def if_statement(self, span: Span, _: Token, test: n.Expr, then: n.Block, otherwise: n.Block | None) -> n.If:
        branches, rest = 1, otherwise
        while rest and isinstance(following := rest.statements[0], n.If):
            branches, rest = branches + 1, following.otherwise
        if branches - 1 > limits.ELSE_IFS:
            raise PastLimit(
                f"this is past the limit of {limits.ELSE_IFS} `else if` lines in a row", hint="Use a table."
            )
        return n.If(span, test, then, otherwise)

    def otherwise(self, span: Span, _: Token, body: n.Block | n.If) -> n.Block:
        return body if isinstance(body, n.Block) else n.Block(span, (body,))

    def for_statement(self, span: Span, clause: n.ForClause, body: n.Block) -> n.For:
        return n.For(span, clause, body)

    def while_statement(self, span: Span, _: Token, condition: n.Expr, body: n.Block) -> n.While:
        return n.While(span, condition, body)

    def let(self, span: Span, _: Token, name: Token, *rest: Any) -> n.Let:
        return n.Let(span, _name(name), rest[-3], rest[-1])

    def assignment(self, span: Span, target: n.Expr, operator: Token, value: n.Expr) -> n.Assignment:
        return n.Assignment(span, target, operator.text, value)

    setting = assignment

    def return_statement(self, span: Span, _: Token, value: n.Expr | None) -> n.Return:
        return n.Return(span, value)

    def say(self, span: Span, keyword: Token, value: n.Expr) -> n.Command:
        return n.Command(span, keyword.text, value)

    forget = expect = say

    def call_statement(self, span: Span, call: n.Expr) -> n.Command:
        return n.Command(span, "", call)

    def require(self, span: Span, _: Token, test: n.Expr, __: Token | None, reason: n.Expr | None) -> n.Require:
        return n.Require(span, test, reason)

    def expect_refused(self, span: Span, _: Token, __: Token, statement: n.Statement) -> n.ExpectRefused:
        return n.ExpectRefused(span, statement)

    def play_step(self, span: Span, _: Token) -> n.Play:
        return n.Play(span, "step", None)

    def play_to(self, span: Span, _: Token, __: Token, *words: Token) -> n.Play:
        return n.Play(span, "to", _words(*words))

    def play_through(self, span: Span, _: Token, __: Token, day: n.Expr) -> n.Play:
        return n.Play(span, "through", day)

    def play_turns(self, span: Span, _: Token, count: n.Expr, unit: Token) -> n.Play:
        if unit.text not in ("turn", "turns"):
            hint = "Write `play 3 turns`, `play through Jan 1941` or `play to` a phase."
            raise Fault(f"`play` counts turns, not `{unit.text}`", unit.span, hint)
        return n.Play(span, "turns", count)

    def scripted(self, span: Span, statement: n.Statement, _: Token, rolls: Parts) -> n.Scripted:
        return n.Scripted(span, statement, rolls.items)

    def settings(self, span: Span, _: Token, *items: n.Node) -> Parts:
        return Parts(span, *items)

    after = grid = settings

    def supplied(self, span: Span, label: Token | None, *rest: Any) -> n.Argument:
        return n.Argument(span, _name(label) if label else None, rest[-1])

    named_argument = supplied

    def query(self, span: Span, inner: n.Query, grid: Parts | None) -> n.Query:
        return evolve(inner, span=span, grid=grid.items) if grid else inner

    def inner_query(
        self, span: Span, value: n.Expr, settings: Parts | None, after: Parts | None, given: n.Expr | None
    ) -> n.Query:
        return n.Query(span, value, _items(settings), _items(after), given)

    def axis(self, span: Span, name: Token, _: Token, items: n.Expr) -> n.ForClause:
        return n.ForClause(span, _name(name), items, None)

    # Expressions

    def conditional(self, span: Span, *children: Any) -> n.Conditional:
        return n.Conditional(span, *children[1::2])

    def binary(self, span: Span, left: n.Expr, operator: Token, right: n.Expr) -> n.Binary:
        return n.Binary(span, operator.text, left, right)

    def not_in(self, span: Span, left: n.Expr, _: Token, __: Token, right: n.Expr) -> n.Unary:
        return n.Unary(span, "not", n.Binary(span, "in", left, right))

    def unary(self, span: Span, operator: Token, operand: n.Expr) -> n.Unary:
        return n.Unary(span, operator.text, operand)

    def attribute(self, span: Span, owner: n.Expr, name: Token) -> n.Attribute:
        return n.Attribute(span, owner, _name(name))

    def index(self, span: Span, owner: n.Expr, index: n.Expr) -> n.Index:
        return n.Index(span, owner, index)

    def number(self, span: Span, token: Token) -> n.Literal:
        return n.Literal(span, _number(token))

    def name(self, span: Span, token: Token) -> n.Name:
        return _name(token)

    phase = name

    def group(self, span: Span, inner: n.Expr) -> n.Group:
        return n.Group(span, inner)

    def amount(self, span: Span, *terms: Parts) -> n.Amount:
        return n.Amount(span, tuple(term.items for term in terms))

    def amount_term(self, span: Span, count: n.Expr, unit: Token) -> Parts:
        return Parts(span, count, _name(unit))

    def date(self, span: Span, token: Token) -> n.Literal:
        try:
            return n.Literal(span, read_date(token.text))
        except Fault as fault:
            raise fault.at(span) from None

    def text(self, span: Span, token: Token) -> n.Text:
        return n.Text(span, self._read_text(Span(span.source, span.start + 1, span.end - 1)).parts)

    def word_value(self, span: Span, word: Token) -> n.Literal:
        return n.Literal(span, _WORD_VALUES[word.text])

    def original(self, span: Span, _: Token) -> n.Original:
        return n.Original(span)

    def missing(self, span: Span, _: Token, text: Token) -> n.Missing:
        return n.Missing(span, self.text(text.span, text))

    rows_missing = missing

    def list_of(self, span: Span, *items: n.Expr) -> n.ListOf:
        return n.ListOf(span, items)

    def call(self, span: Span, name: Token, *arguments: Any) -> n.Call:
        wrapped = [each if isinstance(each, n.Argument) else n.Argument(each.span, None, each) for each in arguments]
        return n.Call(span, _name(name), tuple(wrapped))

    def odds_of(self, span: Span, function: Token, query: n.Query) -> n.OddsOf:
        return n.OddsOf(span, function.text, query)

    def comprehension(self, span: Span, element: n.Expr, *clauses: n.ForClause) -> n.Comprehension:
        return n.Comprehension(span, element, clauses)

    def for_clause(self, span: Span, _: Token, name: Token, __: Token, items: n.Expr, *test: Any) -> n.ForClause:
        return n.ForClause(span, _name(name), items, test[-1])

    def dice(self, span: Span, count: n.Expr | None, token: Token, faces: n.Expr | None = None) -> n.Dice:
        written = re.fullmatch(DICE_PATTERN, token.text)
        digits = written[1] if written else token.text[:-2]
        if count and digits:
            raise Fault("the number of dice is given twice", span, "To multiply, write `*`.")
        count = count or n.Literal(token.span, read_number(digits or "1"))
        if not written:
            assert faces
            return n.Dice(span, count, faces, Total())
        _, sides, explodes, end, keep = written.groups()
        if sides == "66" and explodes:
            raise Fault("`d66` is read as two digits, so it cannot roll again on its top face")
        named = D66 if sides == "66" else 100 if sides == "%" else read_number(sides)
        total = Total(int(read_number(keep)) if keep else None, end not in ("l", "L"), bool(explodes))
        return n.Dice(span, count, n.Literal(token.span, named), total)
