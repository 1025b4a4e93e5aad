"""Documents and FAQ: index, search, read."""
