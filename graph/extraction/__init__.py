"""From documents to a table."""
