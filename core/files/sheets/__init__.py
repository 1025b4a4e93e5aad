"""Readers of spreadsheets. Each makes grids of cells as they are shown, for core.files.layout."""
