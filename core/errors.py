class AskwellError(Exception):
    """Something that the operator can fix. The message says what, and is shown without a traceback."""


class UnreadableFileError(AskwellError):
    """One file cannot be used. The message is the cause, without the file's name."""
