"""Turning a model from the hub into one that runs without torch. It happens once, in a child process."""
