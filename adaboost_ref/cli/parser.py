"""The commands, their options and their help."""

import textwrap
from argparse import ArgumentParser, BooleanOptionalAction, RawDescriptionHelpFormatter
from typing import NoReturn

from adaboost_ref.examples import EXAMPLES

_DATA = "a data file, - for stdin, or the name of a built-in example"
_COMMANDS = {
    "demo": ("work a published example", ["demo", "demo breast-cancer"]),
    "fit": (
        "train on a data file and print the rounds",
        [
            "fit data.csv --rounds 100 --save model.json",
            "fit ten-points --exact --lines X=2.5,X=7.5,Y=5.5",
        ],
    ),
    "predict": ("print one label for each row", ["predict model.json new.csv"]),
    "explain": (
        "show each round's formulas with the numbers filled in",
        ["explain", "explain data.csv --rounds 5 --html solution.html"],
    ),
    "check": (
        "judge one recorded run of any AdaBoost",
        ["check run.json", "check run.json --learning-rate 0.5 --criterion gini"],
    ),
    "test": (
        "run the conformance suite against a program in any language",
        ["test -- java MyAdaBoost", "test --known long-run='too slow' -- ./boost"],
    ),
    "vectors": (
        "print the suite's cases with exact answers",
        ["vectors > cases.jsonl"],
    ),
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _examples(lines: list[str]) -> str:
    return "examples:\n" + textwrap.indent("\n".join(lines), "  adaboost-ref ")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="adaboost-ref",
        description="A reference AdaBoost. With no command, it works the ten points.",
        epilog=_examples([examples[0] for _, examples in _COMMANDS.values()]),
        formatter_class=RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    demo, fit, predict, explain, check, test, _ = (
        commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog=_examples(examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        for name, (purpose, examples) in _COMMANDS.items()
    )

    demo.add_argument("name", nargs="?", default="ten-points", choices=EXAMPLES)
    demo.add_argument("--seed", type=int, default=0, help="of the breast cancer split")

    fit.add_argument("data", metavar="DATA", help=_DATA)
    _add_training(fit, rounds=50)
    fit.add_argument("--json", action="store_true", help="print a record for `check`")
    fit.add_argument("--save", metavar="MODEL", help="write the model to this file")

    predict.add_argument("model", metavar="MODEL", help="a file written by fit --save")
    predict.add_argument("data", metavar="DATA", help=_DATA)
    _add_header(predict)

    explain.add_argument(
        "data", metavar="DATA", nargs="?", default="ten-points", help=_DATA
    )
    _add_training(explain, rounds=3)
    explain.add_argument("--html", metavar="FILE", help="write a page with pictures")

    check.add_argument("record", metavar="RECORD", help="a JSON file, or - for stdin")
    _add_declarations(check, criterion="not asked")

    _add_declarations(test, criterion="any one of the three")
    add = test.add_argument
    add(
        "--known",
        action="append",
        default=[],
        metavar="ID=REASON",
        help="a case that is known to fail; ID may hold wildcards",
    )
    add("--case", metavar="JSON", help="run this case alone")
    add(
        "--timeout",
        type=float,
        default=10,
        metavar="S",
        help="seconds to wait for a reply (default 10)",
    )
    add("program", nargs="+", metavar="COMMAND", help="the program, after --")
    return parser


def _add_header(parser: ArgumentParser) -> None:
    meaning = "whether the table starts with column names (default: as it looks)"
    parser.add_argument("--header", action=BooleanOptionalAction, help=meaning)


def _add_training(parser: ArgumentParser, rounds: int) -> None:
    parser.set_defaults(default_rounds=rounds)
    add = parser.add_argument
    add(
        "--rounds",
        type=int,
        metavar="N",
        help=f"default {rounds}, or one for each line",
    )
    add(
        "--learning-rate", type=float, default=1.0, metavar="R", help="multiplies alpha"
    )
    add(
        "--stop-below", type=float, metavar="E", help="stop at a training error below E"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--exact", action="store_true", help="use fractions, with no rounding")
    add("--digits", type=int, metavar="P", help="use decimals of P digits")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--lines", metavar="X=2.5,...", help="use these fixed classifiers, in order")
    add(
        "--random-feature",
        type=int,
        nargs="?",
        const=0,
        metavar="SEED",
        help="search one random feature each round",
    )
    add = parser.add_argument
    add("--label", metavar="COLUMN", help="by name or number (default: the last)")
    add("--weight", metavar="COLUMN", help="a column of sample weights")
    _add_header(parser)


def _add_declarations(parser: ArgumentParser, criterion: str) -> None:
    add = parser.add_argument
    add("--learning-rate", type=float, metavar="R", help="the subject's (default 1)")
    add("--weight-floor", type=float, metavar="W", help="the subject's least weight")
    add("--tolerance", type=float, default=1e-6, metavar="T", help="default 1e-6")
    add(
        "--criterion",
        metavar="C",
        help="what makes a classifier best: error, gini or entropy; any waives it "
        f"(default: {criterion})",
    )
    add("--json", action="store_true", help="print the report as JSON")
