"""The tuned search for the best place to cut a feature.

`columns` sorts each feature once, and merges rows that no cut can tell apart.
`blocks` divides the sorted rows into blocks.
`cuts` weighs the blocks, and looks inside only the promising ones.
`criteria` says what a cut costs, and the least that any cut in a block can cost.
"""
