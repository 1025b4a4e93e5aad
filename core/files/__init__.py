"""Readers that turn an operator's files into blocks of text."""
