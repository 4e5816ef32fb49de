"""The largest inputs accepted. Past one of these, the refusal is quick and names it."""

MAX_FILE_BYTES = 256_000_000
MAX_CELLS = 20_000_000
MAX_CLASSES = 256
MAX_ROUNDS = 1_000_000
MAX_JSON_DEPTH = 32
MAX_PRECISION = 10_000
MAX_EXACT_DIGITS = 2_000
MAX_EXACT_ROUNDS = 1_000
