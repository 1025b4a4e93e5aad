"""Reading a Rasa 3 project."""
