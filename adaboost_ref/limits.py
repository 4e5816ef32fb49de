"""The largest inputs accepted. Past one of these, the refusal is quick and names it."""

MAX_FILE_BYTES = 256_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 100_000  # of a file, in which one short line can imply any number
MAX_CLASSES = 256
MAX_ROUNDS = 1_000_000
MAX_JSON_DEPTH = 32
MAX_LEARNING_RATE = 1_000
MAX_TARGET = 1e100  # so that a sum of squares cannot overflow
MAX_SEED = 2**63 - 1
MAX_TREE_DEPTH = 24
PRECISIONS = (6, 1_000)  # the fewest and the most digits of a Decimal
MAX_EXACT_DIGITS = 2_000
MAX_EXACT_ROUNDS = 1_000
MAX_SUBJECT_BYTES = 32_000_000
MAX_CASE_FEATURES = 1_000
MAX_MARKED_WEIGHTS = 2_000  # rows times rounds, in an answer worked by hand
