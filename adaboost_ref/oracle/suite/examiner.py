"""Asks a subject about some cases, and turns its replies into records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from adaboost_ref.files.fields import Fields
from adaboost_ref.oracle.declared import CRITERIA, STUMP_CRITERIA, TERMS, Declared
from adaboost_ref.oracle.diagnosis.explaining import SEVERAL
from adaboost_ref.oracle.judging import stops
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.judging.rulebook import Rules
from adaboost_ref.oracle.record import GIVEN, Record, read_record
from adaboost_ref.oracle.report import Miss
from adaboost_ref.oracle.suite.case import Case
from adaboost_ref.subjects import Subject, Trouble
from adaboost_ref.subjects.process import FLOOD

_OF_THE_VOTE = (
    "predictions",
    "scores",
    "probabilities",
    "unseen",
    "unseen_predictions",
)
_MOST_CRASHES = 4  # each may cost a fresh start of a program
_TELLING_CHARACTERS = 20  # a message starts with the exception, if there is one

Outcome = Record | Miss | None  # None is a right refusal


def is_alike(one: Miss, other: Miss) -> bool:
    starts = {miss.message[:_TELLING_CHARACTERS] for miss in (one, other)}
    return one.kind == other.kind and len(starts) == 1


def is_costly(trouble: Miss) -> bool:
    """Whether it would take long to meet this trouble again."""
    return trouble.kind == "hang" or trouble.message == FLOOD.message


def missed(trouble: Trouble) -> Miss:
    return Miss(trouble.kind, trouble.message, output=trouble.output or None)


@dataclass
class Answers:
    records: list[tuple[Case, Record]] = field(default_factory=list)
    troubles: list[tuple[Case, Miss]] = field(default_factory=list)
    excused: list[tuple[Case, Miss]] = field(default_factory=list)
    n_refused: int = 0  # rightly
    is_complete: bool = True


class Examiner:
    def __init__(self, subject: Subject, declared: Declared) -> None:
        self.subject, self.declared = subject, declared
        is_real = declared.variant == "real"
        self.criteria = declared.criteria(CRITERIA if is_real else STUMP_CRITERIA)
        self.ignored: dict[str, object] = {}  # the terms that replies tried to set

    def ask(self, cases: Sequence[Case], is_patient: bool = False) -> Answers:
        """It gives up at a costly trouble, or, unless patient, after a few crashes."""
        answers = Answers()
        for case, outcome in self.outcomes(cases):
            if isinstance(outcome, Record):
                answers.records.append((case, outcome))
            elif outcome is None:
                answers.n_refused += 1
            else:
                answers.troubles.append((case, outcome))
                n_crashes = sum(t.kind != "refusal" for _, t in answers.troubles)
                if is_costly(outcome) or (
                    n_crashes == _MOST_CRASHES and not is_patient
                ):
                    return replace(answers, is_complete=False)
        return self._excused(answers, len(cases))

    def _excused(self, answers: Answers, n_cases: int) -> Answers:
        """Any other learner than a best stump may be at chance, on some cases."""
        refused = [pair for pair in answers.troubles if pair[1].kind == "refusal"]
        if not self.declared.has_any_learner or len(refused) > max(
            SEVERAL, n_cases / 2
        ):
            return answers
        again = self.outcomes([replace(case, n_rounds=1) for case, _ in refused])
        pairs = zip(refused, again, strict=True)
        excused = [
            pair
            for pair, (_, outcome) in pairs
            if not isinstance(outcome, Record) or self.declared.resamples
        ]
        troubles = [pair for pair in answers.troubles if pair not in excused]
        return replace(answers, troubles=troubles, excused=excused)

    def outcomes(self, cases: Sequence[Case]) -> Iterator[tuple[Case, Outcome]]:
        answers = self.subject.answers([case.as_json() for case in cases])
        for case, answer in zip(cases, answers, strict=False):
            outcome = (
                missed(answer)
                if isinstance(answer, Trouble)
                else self._read(case, answer)
            )
            if isinstance(outcome, Miss) and outcome.kind == "refusal":
                yield case, self._wrong_refusal(case, outcome)
            else:
                yield case, outcome

    def reproduction(self, cases: Sequence[Case]) -> str:
        """Something to paste that runs these cases; if none, the whole suite."""
        needed = replace(self.declared, known_failures=None)
        needed = replace(needed, supports=(), features=None) if cases else needed
        usual = vars(Declared())
        keywords = {k: v for k, v in vars(needed).items() if v not in (usual[k], [])}
        return self.subject.reproduction([case.as_json() for case in cases], keywords)

    def _read(self, case: Case, answer: object) -> Record | Miss:
        """A reply says what was computed. Only the caller says on what terms."""
        given, computed = case.given() | self.declared.terms(), dict[str, object]()
        try:
            reply = Fields(answer, "reply")
            if "refused" in reply:
                message = f"it refused ({reply['refused']!s:.300})"
                return Miss("refusal", message, formula="stop")
            self.ignored |= {name: reply[name] for name in TERMS if name in reply}
            computed = {name: reply[name] for name in reply.others(*GIVEN)}
            if not reply.items("rounds"):
                return Miss("refusal", "it gave no rounds", formula="stop")
            record = read_record(computed, given)
        except ValueError as error:
            trouble = Miss("output", f"its reply is malformed: {error}")
            try:
                read_record(computed, given | dict.fromkeys(_OF_THE_VOTE))
            except ValueError:
                return trouble
            return replace(trouble, formula="vote")
        return replace(record, has_fine_gaps=case.has_fine_gaps())

    def _wrong_refusal(self, case: Case, refusal: Miss) -> Miss | None:
        """A refusal is a stop before round 1."""
        empty = case.empty_record(self.declared.terms())
        run = Run(empty, Rules(**vars(empty.terms), tolerance=self.declared.tolerance))
        errors = stops.best_errors(stops.next_choice(run), self.criteria)
        if max(errors) >= stops.chance(run):
            return None
        though = f"though a split has an error of {min(errors):.4g}"
        return replace(refusal, message=f"{refusal.message.rstrip('.')}, {though}")
