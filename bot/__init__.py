"""The application: commands, wiring, dialogue, channels and storage."""
