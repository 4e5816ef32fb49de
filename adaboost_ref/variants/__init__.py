"""The estimators. Each module is one variant: its paper's algorithm, and its settings.

To add one, write its module and list its class here.
"""

from dataclasses import replace

from adaboost_ref.engine.voter import ClassBooster
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.variants.discrete import AdaBoost
from adaboost_ref.variants.gentle import GentleAdaBoost
from adaboost_ref.variants.m1 import AdaBoostM1
from adaboost_ref.variants.r2 import AdaBoostR2
from adaboost_ref.variants.real import RealAdaBoost

AnyBooster = ClassBooster | AdaBoostR2

_KINDS: list[type[AnyBooster]] = [
    AdaBoost,
    AdaBoostM1,
    RealAdaBoost,
    GentleAdaBoost,
    AdaBoostR2,
]
VARIANTS = {kind.name: kind for kind in _KINDS}


def with_pool(model: AnyBooster, pool: Mistakes) -> AnyBooster:
    """A copy that learns from the pool, which tells it only right from wrong."""
    if not isinstance(model, AdaBoost) or model.learner is not None:
        raise ValueError(
            "a pool of mistakes is its own learner, and suits only the variants "
            "discrete and m1"
        )
    return replace(model, learner=pool)
