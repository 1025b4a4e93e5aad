"""Turning what was found into words."""
