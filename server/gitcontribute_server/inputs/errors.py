"""How a mistake in what someone typed or saved is reported."""


class InputError(Exception):
    """Its message names the cause. `details` are further lines, such as one for each bad row."""

    def __init__(self, message: str, *details: str) -> None:
        super().__init__(message)
        self.details = details
