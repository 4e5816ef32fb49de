"""The plain algorithm made general and fast. `variants/` fills in the formulas.

| Module | Job |
|---|---|
| `loop` | The one loop, which every variant runs |
| `model`, `booster` | What every estimator has: its columns, settings and rounds |
| `voter`, `voting` | Prediction for classes, and the combined vote behind it |
| `wrappers` | An early stop, and the care of decimals and exact numbers |
| `medians`, `resampling` | A regression's vote, and its draws of rows |
| `equations` | How a variant writes its formulas down, for `explain` |
| `scoring` | Accuracy and R^2 |
| `bagging` | The baseline that AdaBoost is compared with |
"""
