"""The operator's work: reading the log, correcting the bot, and answering users in person."""
