"""A PDF has only letters at places. Its lines, columns and tables are found from where they stand."""
