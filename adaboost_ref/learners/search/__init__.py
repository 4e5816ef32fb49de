"""The search for the best split, which gives what trying every split would give.

| Module | Job |
|---|---|
| `sums` | Adds up chosen rows' weights, quickly and accurately |
| `blocks` | Sorts each column once, and divides it into blocks of rows |
| `weighing` | Finds each class's weight in each block |
| `criteria` | What a split costs, and a lower bound for all the splits in a block |
| `splits` | Looks inside only the blocks whose bound is low enough |
| `squares` | For regression, tries every split |
"""
