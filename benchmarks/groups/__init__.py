"""Each module here defines `cases()`, which yields the rows of one table."""
