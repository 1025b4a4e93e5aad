"""The ways that people reach the bot."""
