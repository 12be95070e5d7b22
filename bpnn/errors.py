"""The one exception for input that we refuse."""


class InputError(ValueError):
    """Its message names the cause in one line, and is fit to show to the person who brought the input."""


class TooLargeError(InputError):
    """No other way of reading it would help."""
