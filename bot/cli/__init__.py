"""The askwell command."""
