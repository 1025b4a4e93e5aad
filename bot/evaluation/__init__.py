"""Scoring a bot on cases."""
