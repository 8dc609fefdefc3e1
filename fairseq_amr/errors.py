"""The error that users can put right themselves."""


class InputError(Exception):
    """Bad input, shown as one message and no traceback.

    ``where`` names a file, or a file and line as ``corpus.amr:12``.
    """

    def __init__(self, message: str, where: object = None) -> None:
        super().__init__(message if where is None else f"{where}: {message}")
