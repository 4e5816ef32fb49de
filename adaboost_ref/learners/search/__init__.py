"""The search for the best split, which gives what trying every split would give.

It makes a shortlist from rough sums, and then weighs the splits on it with care.

| Module | Job |
|---|---|
| `blocks` | Sorts each column once, and divides it into blocks of rows |
| `histograms` | Each class's weight in each block, mostly from sums that are at hand |
| `criteria` | What a split costs, and a lower bound for all the splits in a block |
| `shortlist` | Looks inside only the blocks whose bound is low enough |
| `pieces` | The true costs of the splits on the shortlist |
| `splits` | The search itself, which puts these together |
| `squares` | For regression, tries every split |
"""
