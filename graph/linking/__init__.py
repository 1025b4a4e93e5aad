"""What the words of a question may stand for: values, columns and operations."""
