"""The command line. Exit status: 0 fine, 1 the oracle found a fault, 2 bad input."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from adaboost_ref.cli.parser import run
from adaboost_ref.reports.wording import printable


def main(arguments: Sequence[str] | None = None) -> int:
    sys.stderr = sys.stderr or io.StringIO()  # or print() would send notes to stdout
    if sys.stdout is None:
        return _refuse("stdout is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for narrow code pages
    # As an exception, a request to end lets a subject be stopped and a draft removed.
    previous = {
        request: signal.signal(request, lambda number, _: sys.exit(128 + number))
        for request in signal.Signals
        if request.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(request) != signal.SIG_IGN  # as under nohup
    }
    try:
        words = sys.argv[1:] if arguments is None else arguments
        status = run(words or ["demo"])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes stdout once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _refuse(f"{place}{error.strerror or error}")
    except ValueError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("there is not enough memory for this input")
    finally:
        for request, handler in previous.items():
            signal.signal(request, handler)
    return status


def _refuse(message: str) -> int:
    print(f"adaboost-ref: {printable(message)}", file=sys.stderr)
    return 2
