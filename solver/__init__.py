"""Tasks worked out step by step."""
