"""Makes the model that the options of fit and explain ask for."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from adaboost_ref.estimator.family import FAMILY, AnyBooster
from adaboost_ref.estimator.voter import Voter
from adaboost_ref.inputs.settings import check_choice, check_positive, check_whole
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.rules import rules_in
from adaboost_ref.learners.search.criteria import CriterionName
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.limits import (
    MAX_LEARNING_RATE,
    MAX_ROUNDS,
    MAX_SEED,
    MAX_TREE_DEPTH,
    PRECISIONS,
)
from adaboost_ref.variants.r2 import LOSSES

_VARIANTS = "discrete (default), m1, real, gentle or r2"


def add_settings(parser: ArgumentParser, rounds: int) -> None:
    parser.set_defaults(default_rounds=rounds)
    add = parser.add_argument_group("the run").add_argument
    add("--variant", default="discrete", metavar="NAME", help=_VARIANTS)
    add("--rounds", type=int, metavar="N", help=f"default {rounds}, or one a line")
    add("--learning-rate", type=float, default=1.0, metavar="R", help="scales alpha")
    add(
        "--stop-below", type=float, metavar="E", help="stop at a training error below E"
    )
    add("--loss", metavar="NAME", help="of r2: linear (default), square or exponential")
    add("--seed", type=int, metavar="S", help="of r2's resamples (default 0)")
    add = (
        parser.add_argument_group("arithmetic")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("--exact", action="store_true", help="use fractions, with no rounding")
    add("--digits", type=int, metavar="P", help="use decimals of P digits")
    _add_learners(parser)


def _add_learners(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the weak learner")
    add = group.add_mutually_exclusive_group().add_argument
    add("--lines", metavar="RULES", help="use these in order, as in 'X<=2.5,Y>5.5'")
    add("--pool", metavar="RULES", help="take the best of these each round")
    add(
        "--mistakes",
        action="store_true",
        help="DATA lists each classifier's wrong rows",
    )
    meaning = "search one random feature each round"
    add("--random-feature", type=int, nargs="?", const=0, metavar="SEED", help=meaning)
    add = group.add_argument
    add("--depth", type=int, metavar="D", help="grow trees of this depth")
    add(
        "--criterion", metavar="NAME", help="of trees: gini (default), entropy or error"
    )


def model_from(options: Namespace) -> AnyBooster:
    """Checked here too, so that a complaint names the option as it was typed."""
    check_choice("--variant", options.variant, list(FAMILY))
    model = FAMILY[options.variant](options.default_rounds, options.learning_rate)
    check_positive("--learning-rate", options.learning_rate, MAX_LEARNING_RATE)

    def give(option: str, setting: str, value: object) -> None:
        if not hasattr(model, setting):
            raise ValueError(f"{option} does not apply to {model.variant.title}")
        setattr(model, setting, value)

    if learner := _learner(options):
        is_plain_tree = isinstance(learner, Tree) and options.criterion is None
        if not isinstance(model, Voter) and not is_plain_tree:
            raise ValueError(
                f"{model.variant.title} takes no learner option but --depth"
            )
        give("a learner", "learner", learner)
    if options.lines is not None:
        model.n_estimators = len(rules_in(options.lines))
    if options.rounds is not None:
        check_whole("--rounds", options.rounds, 1, MAX_ROUNDS)
        model.n_estimators = options.rounds
    if options.stop_below is not None:
        check_positive("--stop-below", options.stop_below, 1)
        give("--stop-below", "stop_below", options.stop_below)
    if options.exact:
        give("--exact", "arithmetic", "exact")
    if options.digits is not None:
        check_whole("--digits", options.digits, *PRECISIONS)
        give("--digits", "arithmetic", "decimal")
        give("--digits", "precision", options.digits)
    if options.loss is not None:
        check_choice("--loss", options.loss, list(LOSSES))
        give("--loss", "loss", options.loss)
    if options.seed is not None:
        check_whole("--seed", options.seed, 0, MAX_SEED)
        give("--seed", "seed", options.seed)
    return model


def _learner(options: Namespace) -> FixedLines | Pool | RandomFeature | Tree | None:
    learners: list[FixedLines | Pool | RandomFeature | Tree] = []
    if options.lines is not None:
        learners.append(FixedLines(options.lines))
    if options.pool is not None:
        learners.append(Pool(options.pool))
    if options.random_feature is not None:
        learners.append(RandomFeature(options.random_feature))
    if options.depth is not None or options.criterion is not None:
        if learners or options.mistakes:
            raise ValueError(
                "--depth and --criterion grow trees, so no other learner may be named"
            )
        depth = Tree.max_depth if options.depth is None else options.depth
        check_whole("--depth", depth, 1, MAX_TREE_DEPTH)
        criterion = options.criterion or Tree.criterion
        check_choice("--criterion", criterion, get_args(CriterionName))
        return Tree(depth, criterion)
    return learners[0] if learners else None
