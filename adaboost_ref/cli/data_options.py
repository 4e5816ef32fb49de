"""The options that say how to read a data file."""

from argparse import ArgumentParser, BooleanOptionalAction

DATA = "a data file, - for stdin, or the name of a built-in example"


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    meaning = "whether the table starts with column names (default: as it looks)"
    add("--header", action=BooleanOptionalAction, help=meaning)
    add(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
    )


def add_columns(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns, by name or by number from 1").add_argument
    add("--label", metavar="COLUMN", help="what to predict (default: the last)")
    add("--weight", metavar="COLUMN", help="the sample weights")
    add("--ignore", metavar="COLUMNS", help="leave these out; separate them by commas")
    add(
        "--keep", metavar="COLUMNS", help="learn from these, however like ids they look"
    )
    add_reading(parser)
