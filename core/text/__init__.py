"""Words, sentences and quantities."""
