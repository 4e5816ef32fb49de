"""Where the commands' data comes from, and how their data goes out."""

import io
import sys
from argparse import ArgumentTypeError
from pathlib import Path

from adaboost_ref.examples import EXAMPLES


def data_path(name: str) -> str | Path:
    """A file of the user's own comes before a built-in example of the same name."""
    is_built_in = name in EXAMPLES and not Path(name).exists()
    return EXAMPLES[name].path if is_built_in else name


def file_name(word: str) -> str:
    """A shell variable that is unset must not pass for an option that is left out."""
    if not word:
        raise ArgumentTypeError("the name is empty")
    return word


def print_data(text: str) -> None:
    """In UTF-8, as data files are, whatever the terminal's code page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(text, end="", flush=True)
