"""Where the operator's larger model helps a turn: passages and tables, forms, and photos."""
