"""Cases that the caller expects to fail, each with a reason."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

NOW_PASSES = "is listed as a known failure, but now passes"


class KnownFailures:
    """Reasons by case id. An id may hold wildcards, as in "seeded:*"."""

    def __init__(self, reasons: Mapping[str, str] | None, ids: Sequence[str]) -> None:
        self._reasons = reasons or {}
        self._failed = dict.fromkeys(self._reasons, 0)
        for pattern, reason in self._reasons.items():
            if not any(fnmatchcase(id_, pattern) for id_ in ids):
                raise ValueError(f"the known failure {pattern!r} is the id of no case")
            if not reason:
                raise ValueError(f"the known failure {pattern!r} needs a reason")

    def excuses(self, id_: str) -> bool:
        patterns = [pattern for pattern in self._reasons if fnmatchcase(id_, pattern)]
        for pattern in patterns:
            self._failed[pattern] += 1
        return bool(patterns)

    def notes(self) -> Iterator[str]:
        for pattern, count in self._failed.items():
            reason = self._reasons[pattern]
            if count:
                yield f"known failure {pattern}, on {count} of the cases: {reason}"
            else:
                yield f"{pattern} {NOW_PASSES}"
