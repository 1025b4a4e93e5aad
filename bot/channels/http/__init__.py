"""The HTTP server: its API, and the gate in front of it and of the console."""
