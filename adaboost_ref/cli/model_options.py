"""Makes the model that the options of fit and explain ask for."""

from argparse import ArgumentParser, Namespace
from dataclasses import Field
from typing import get_args

from adaboost_ref.engine.voter import Voter
from adaboost_ref.inputs.settings import check_whole
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.rules import rules_in
from adaboost_ref.learners.search.criteria import CriterionName
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.limits import MAX_TREE_DEPTH
from adaboost_ref.variants import VARIANTS, AnyBooster

_DEFAULT = "discrete"
# A variant's setting is an option of the same name, if it says what it means.
_SETTINGS: dict[str, Field[object]] = {
    f"--{each.name.replace('_', '-')}": each
    for kind in VARIANTS.values()
    for each in kind.setting_fields()
    if each.metadata.get("meaning")
}


def add_settings(parser: ArgumentParser, rounds: int) -> None:
    parser.set_defaults(default_rounds=rounds)
    add = parser.add_argument_group("the run").add_argument
    add("--variant", choices=VARIANTS, help=f"default {_DEFAULT}")
    meaning = f"default {rounds}, or one for each of --lines"
    add("--rounds", type=int, metavar="N", help=meaning)
    for option, each in _SETTINGS.items():
        owners = [name for name, kind in VARIANTS.items() if hasattr(kind, each.name)]
        meaning = each.metadata["meaning"]
        if len(owners) < len(VARIANTS):
            meaning = f"of {' and '.join(owners)}: {meaning}"
        if each.default is None:
            add(option, type=float, metavar="X", help=meaning)
        else:
            kind, meaning = type(each.default), f"{meaning} (default {each.default})"
            add(option, type=kind, metavar="NAME" if kind is str else "X", help=meaning)
    arithmetic = parser.add_argument_group("arithmetic").add_mutually_exclusive_group()
    add = arithmetic.add_argument
    add("--exact", action="store_true", help="use fractions, with no rounding")
    add("--digits", type=int, metavar="P", help="use decimals of P digits")
    _add_learners(parser)


def _add_learners(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the weak learner")
    add = group.add_mutually_exclusive_group().add_argument
    add("--lines", metavar="RULES", help="use these in order, as in 'X<=2.5,Y>5.5'")
    add("--pool", metavar="RULES", help="take the best of these each round")
    meaning = "DATA lists each classifier's wrong rows"
    add("--mistakes", action="store_true", help=meaning)
    meaning = "search one random feature each round"
    add("--random-feature", type=int, nargs="?", const=0, metavar="SEED", help=meaning)
    add = group.add_argument
    add("--depth", type=int, metavar="D", help="grow trees of this depth")
    add("--criterion", choices=get_args(CriterionName), help="of trees (default gini)")


def model_from(options: Namespace) -> AnyBooster:
    model = VARIANTS[options.variant or _DEFAULT](options.default_rounds)
    checks = {each.name: each.metadata["check"] for each in model.setting_fields()}

    def give(option: str, setting: str, value: object) -> None:
        """Checked here too, so that a complaint names the option as it was typed."""
        if value is None:
            return
        if setting not in checks:
            raise ValueError(f"{option} does not apply to {model.title}")
        checks[setting](option, value)
        setattr(model, setting, value)

    learner = _learner(options)
    is_plain_tree = isinstance(learner, Tree) and options.criterion is None
    if learner and not isinstance(model, Voter) and not is_plain_tree:
        raise ValueError(f"{model.title} takes no learner option but --depth")
    give("the learner", "learner", learner)
    if options.lines is not None:
        model.n_estimators = len(rules_in(options.lines))
    give("--rounds", "n_estimators", options.rounds)
    for option, each in _SETTINGS.items():
        give(option, each.name, getattr(options, each.name))
    if options.exact:
        give("--exact", "arithmetic", "exact")
    if options.digits is not None:
        give("--digits", "precision", options.digits)
        give("--digits", "arithmetic", "decimal")
    return model


def _learner(options: Namespace) -> FixedLines | Pool | RandomFeature | Tree | None:
    learner: FixedLines | Pool | RandomFeature | None = None
    if options.lines is not None:
        learner = FixedLines(options.lines)
    elif options.pool is not None:
        learner = Pool(options.pool)
    elif options.random_feature is not None:
        learner = RandomFeature(options.random_feature)
    if options.depth is None and options.criterion is None:
        return learner
    if learner or options.mistakes:
        raise ValueError("--depth and --criterion grow trees, so name no other learner")
    depth = Tree.max_depth if options.depth is None else options.depth
    check_whole("--depth", depth, 1, MAX_TREE_DEPTH)
    return Tree(depth, options.criterion or Tree.criterion)
