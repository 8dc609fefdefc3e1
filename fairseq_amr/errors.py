"""The error that users can put right themselves."""


class InputError(Exception):
    """Bad input. The commands show it as one message, without a traceback.

    Args:
        message: What is wrong.
        where: The file, or the file and line, to name before the message.

    >>> print(InputError("the graph has no sentence", "corpus.amr:12"))
    corpus.amr:12: the graph has no sentence
    """

    def __init__(self, message: str, where: object = None) -> None:
        super().__init__(message if where is None else f"{where}: {message}")
