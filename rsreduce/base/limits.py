"""The largest inputs that are accepted. Each is well above real use, and is checked as early as it is known."""

from rsreduce.base.errors import InputError

MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000_000
MOST_CELLS = 500_000_000
LONGEST_LINE = 200_000_000  # characters
MOST_UNPACKED_BYTES = 4_500_000_000  # of a file that states no table size: the most cells, at 8 bytes each, and names
MOST_PAIRED_ATTRIBUTES = 15_000  # dbsar compares every two
MOST_SETTINGS = 10_000  # parameter combinations of one algorithm
MOST_REDUCTS = 50_000_000  # in one run
MOST_CONFIG_BYTES = 1_000_000
MOST_CONFIG_VALUES = 200_000  # with YAML aliases written out
DEEPEST_CONFIG = 20


def check(what: str, count: int, most: int) -> None:
    """Refuse a count above its limit. `what` is a plural noun for the message."""
    if count > most:
        raise InputError(f"too many {what}: {count:,}, where the limit is {most:,}")


def check_table_size(n_rows: int, n_columns: int) -> None:
    check("rows", n_rows, MOST_ROWS)
    check("columns", n_columns, MOST_COLUMNS)
    check("cells", n_rows * n_columns, MOST_CELLS)
