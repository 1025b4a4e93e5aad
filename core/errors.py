class AskwellError(Exception):
    """Something that the operator can fix. The message says what, and is shown without a traceback."""


class UnreadableFileError(AskwellError):
    """One file cannot be used. The message is the cause, without the file's name."""


class RefusedMediaError(UnreadableFileError):
    """`key` and `values` name the cause in the message catalogue, for the user who sent the file."""

    def __init__(self, cause: str, key: str, **values: object) -> None:
        super().__init__(cause)
        self.key, self.values = key, values
