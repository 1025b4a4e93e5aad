"""Rasa's forms, rules, stories and actions at run time."""
