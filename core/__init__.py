"""Types, settings, text tools, file readers and models that every other package shares."""
