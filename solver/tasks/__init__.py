"""One task a file. Each has a TASK, and is found by being here."""
