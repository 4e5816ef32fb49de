"""The list of commands, and their help."""

import textwrap
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Mapping, Sequence
from typing import NoReturn

from adaboost_ref import __version__

# What adds its options, and what runs it.
Command = tuple[Callable[[ArgumentParser], None], Callable[[Namespace], int]]

# Each command's purpose, and then examples. They are here so that --help loads nothing.
_COMMANDS = {
    "demo": ["work a published example", "demo", "demo breast-cancer"],
    "fit": [
        "train on a data file and print the rounds",
        "fit data.csv --rounds 100 --save model.json",
        "fit ten-points --exact --lines X=2.5,X=7.5,Y=5.5",
    ],
    "predict": ["print one label for each row", "predict model.json new.csv"],
    "explain": [
        "show each round's formulas with the numbers filled in",
        "explain",
        "explain data.csv --rounds 5 --html solution.html",
    ],
    "check": [
        "judge one recorded run of any AdaBoost, or an answer worked by hand",
        "check run.json",
        "check run.json --learning-rate 0.5 --criterion gini",
        "check answer.csv --data ten-points",
    ],
    "test": [
        "run the conformance suite against a program in any language",
        "test -- java MyAdaBoost",
        "test --known long-run='too slow' -- ./boost",
    ],
    "grade": [
        "judge many students' submissions, and write a gradebook",
        "grade --adapter adapter.py --out grades submissions/*.py",
    ],
    "vectors": ["print the suite's cases with exact answers", "vectors > cases.jsonl"],
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _examples(lines: list[str]) -> str:
    return "examples:\n" + textwrap.indent("\n".join(lines), "  adaboost-ref ")


def run(words: Sequence[str]) -> int:
    parser = _Parser(
        prog="adaboost-ref",
        description="A reference AdaBoost. With no command, it works the ten points.",
        epilog=_examples([first for _, first, *_ in _COMMANDS.values()]),
        formatter_class=RawDescriptionHelpFormatter,
    )
    version = f"%(prog)s {__version__}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (purpose, *examples) in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog=_examples(examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        if name == words[0]:
            add_options, action = _loaded(name)
            add_options(command)
            command.set_defaults(action=action)
    options = parser.parse_args(words)
    status: int = options.action(options)
    return status


def _loaded(name: str) -> Command:
    """Imported on demand, so that the demo does not wait for the oracle to load."""
    COMMANDS: Mapping[str, Command]
    if name == "demo":
        from adaboost_ref.cli.demo import COMMANDS
    elif name in ("fit", "explain"):
        from adaboost_ref.cli.learning import COMMANDS
    elif name == "predict":
        from adaboost_ref.cli.predicting import COMMANDS
    elif name == "grade":
        from adaboost_ref.cli.grade import COMMANDS
    else:
        from adaboost_ref.cli.judging import COMMANDS
    return COMMANDS[name]
