"""Asks a subject about some cases, and turns its replies into records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from adaboost_ref.files.fields import Fields
from adaboost_ref.oracle.declared import CRITERIA, STUMP_CRITERIA, TERMS, Declared
from adaboost_ref.oracle.judging import stops
from adaboost_ref.oracle.judging.conventions import Convention
from adaboost_ref.oracle.judging.runs import follow
from adaboost_ref.oracle.record import GIVEN, Record, read_record
from adaboost_ref.oracle.report import Finding, Kind
from adaboost_ref.oracle.subjects import Subject, Trouble
from adaboost_ref.oracle.suite.case import Case

_OF_THE_VOTE = (
    "predictions",
    "scores",
    "probabilities",
    "unseen",
    "unseen_predictions",
)
_MOST_TROUBLES = 4  # each may cost a fresh start of a program


def no_answer(kind: Kind, message: str, output: str | None = None) -> Finding:
    """The runner finds out which step to charge it to."""
    return Finding("search", kind, message, output=output)


def _declined(message: str) -> Finding:
    """It stopped before round 1, perhaps for want of a good stump or a right error."""
    return Finding("stop", "refusal", message, or_steps=["search", "error"])


def is_alike(one: Finding, other: Finding) -> bool:
    """The same kind of trouble. A message starts with the exception, if any."""
    return one.kind == other.kind and one.message[:20] == other.message[:20]


def keywords(declared: Declared, cases: Sequence[Case]) -> dict[str, object]:
    """The declarations that a reproduction has to repeat."""
    kept = replace(
        declared, known_failures=None, supports=() if cases else declared.supports
    )
    defaults = vars(Declared())
    return {
        name: v for name, v in vars(kept).items() if v != defaults[name] and v != []
    }


@dataclass
class Answers:
    records: list[tuple[Case, Record]] = field(default_factory=list)
    troubles: list[tuple[Case, Finding]] = field(default_factory=list)
    refusals: int = 0  # right ones
    is_complete: bool = True


class Examiner:
    def __init__(self, subject: Subject, declared: Declared) -> None:
        self.subject, self.declared = subject, declared
        is_real = declared.variant == "real"
        self.criteria = declared.criteria(CRITERIA if is_real else STUMP_CRITERIA)
        self.ignored: dict[str, object] = {}  # the terms that replies tried to set

    def ask(self, cases: Sequence[Case], after: Answers | None = None) -> Answers:
        """Adds to `after`. It gives up at a hang, or at the last of a few crashes."""
        answers = after or Answers()
        for case, outcome in self.outcomes(cases if answers.is_complete else []):
            if isinstance(outcome, Record):
                answers.records.append((case, outcome))
            elif outcome is None:
                answers.refusals += 1
            else:
                answers.troubles.append((case, outcome))
                costly = sum(
                    trouble.kind != "refusal" for _, trouble in answers.troubles
                )
                if outcome.kind in ("hang", "flood") or costly == _MOST_TROUBLES:
                    answers.is_complete = False
                    break
        return answers

    def outcomes(
        self, cases: Sequence[Case]
    ) -> Iterator[tuple[Case, Record | Finding | None]]:
        """Each case with its record, or its trouble, or None for a right refusal."""
        answers = self.subject.answers([case.as_json() for case in cases])
        for case, answer in zip(cases, answers, strict=False):
            outcome = self._read(case, answer)
            if isinstance(outcome, Finding) and outcome.kind == "refusal":
                yield case, self._judge_refusal(case, outcome)
            else:
                yield case, outcome

    def reproduction(self, cases: Sequence[Case]) -> str:
        given = [case.as_json() for case in cases]
        return self.subject.reproduction(given, keywords(self.declared, cases))

    def _read(self, case: Case, answer: object) -> Record | Finding:
        """A reply says what was computed. Only the caller says on what terms."""
        if isinstance(answer, Trouble):
            return no_answer(*answer)
        try:
            reply = Fields(answer, "reply")
        except ValueError as error:
            return no_answer("output", f"its reply is malformed: {error}")
        if "refused" in reply:
            return _declined(f"it refused ({str(reply['refused'])[:300]})")
        self.ignored |= {name: reply[name] for name in TERMS if name in reply}
        given, computed = case.given() | self.declared.terms(), dict[str, object]()
        try:
            computed = {name: reply[name] for name in reply.others(*GIVEN)}
            computed["rounds"] = reply.items("rounds")  # which may be a generator
            if not computed["rounds"]:
                return _declined("it gave no rounds")
            record = read_record(computed, given)
        except ValueError as error:
            trouble = no_answer("output", f"its reply is malformed: {error}")
            try:
                read_record(computed, given | dict.fromkeys(_OF_THE_VOTE))
            except ValueError:
                return trouble
            return replace(trouble, step="vote")
        return replace(record, has_fine_gaps=case.has_fine_gaps())

    def _judge_refusal(self, case: Case, refusal: Finding) -> Finding | None:
        """It is a stop before round 1, as a small resample may bring on any data."""
        empty = case.empty_record(self.declared.terms())
        run = follow(empty, Convention(), self.declared.tolerance)
        errors = stops.next_errors(run, self.criteria)
        is_bad_draw = self.declared.resamples and refusal.step == "stop"
        if max(errors) >= stops.chance(run) or (is_bad_draw and len(case.y) < 50):
            return None
        though = f"though a split has an error of {min(errors):.4g}"
        return replace(refusal, message=f"{refusal.message.rstrip('.')}, {though}")
