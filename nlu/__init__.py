"""Understanding a message: its language, intent, entities and question."""
