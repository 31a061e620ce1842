"""`ocsl run`, and the opening of a game, which the REPL shares."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from ocsl.cli import common
from ocsl.diagnostics import Fault
from ocsl.files import read_source
from ocsl.game import fresh_seed
from ocsl.loading import SUFFIX
from ocsl.repl.console import JsonConsole, ScriptConsole
from ocsl.repl.keeping import Keeper
from ocsl.repl.session import Session
from ocsl.saves.campaign import Campaign, Notices
from ocsl.saves.rulebook import Root, Rulebook
from ocsl.saves.storage import GameFile
from ocsl.source import decode

STANDARD_INPUT = "<stdin>"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", nargs="?", metavar="RULES", help=f"{common.RULES_HELP}; a saved game knows its own")
    parser.add_argument("script", nargs="?", metavar="SCRIPT", help="a file of REPL lines; standard input without it")
    add_game_options(parser)
    common.add_json(parser)


def add_game_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=Path, metavar="FILE", help="resume this game, or start it; saved as you play")
    for add in (common.add_seed, common.add_use, common.add_position):
        add(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.rules is None and arguments.game is None:
        arguments.usage_error("name the RULES, or a saved game with --game")
    if arguments.game and arguments.game.exists() and arguments.script is None and _is_a_script(arguments.rules):
        arguments.rules, arguments.script = None, arguments.rules
    console_kind = JsonConsole if arguments.json else ScriptConsole
    if arguments.script in (None, "-"):
        console = console_kind(STANDARD_INPUT, standard_input())
    else:
        script = read_source(Path(arguments.script))
        console = console_kind(script.name, [script.text])
    keeper, notices = open_game(arguments)
    session = Session(keeper, console)
    session.announce(notices)
    return 0 if session.run(stop_at_error=True) else 1


def _is_a_script(name: str | None) -> bool:
    """A saved game knows its rules, so `ocsl run --game FILE SCRIPT` may leave them out."""
    return name is not None and (name == "-" or (os.path.isfile(name) and not name.lower().endswith(SUFFIX)))


def standard_input() -> Iterator[str]:
    """A line at a time, in any of the encodings that a file may have, except UTF-16."""
    if hasattr(sys.stdin, "buffer"):
        return map(decode, sys.stdin.buffer)
    return iter(sys.stdin or ())


def open_game(arguments: argparse.Namespace) -> tuple[Keeper, Notices]:
    file = GameFile(arguments.game) if arguments.game else None
    roots, more = [Root.named(each) for each in filter(None, [arguments.rules])], list(map(Root.named, arguments.use))
    if file and (file.exists() or not (roots or more)):
        campaign, notices = file.open(roots, more)
        if arguments.seed not in (None, campaign.seed):
            raise Fault(f"`{file.shown}` was begun with another seed", hint="Leave out `--seed` to go on with it.")
        if arguments.state or arguments.set:
            notices.warnings.append(
                f"`--state` and `--set` only set up a new game; `{file.shown}` goes on as it stands"
            )
        return Keeper(campaign, file), notices
    campaign = Campaign(Rulebook.load([*roots, *more]), fresh_seed() if arguments.seed is None else arguments.seed)
    common.set_position(campaign.game, arguments)
    campaign.record_position()
    keeper = Keeper(campaign, file)
    if file:
        keeper.save()
    return keeper, Notices()
