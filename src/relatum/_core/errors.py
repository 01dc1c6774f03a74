"""The errors that relatum raises on purpose. Each message is one line that names the cause."""


class RelatumError(Exception):
    """Base class of the errors below."""


class InputError(RelatumError, ValueError):
    """A text or corpus cannot be read or processed."""


class LanguageError(InputError):
    """A text is clearly not English."""


class ModelError(RelatumError):
    """A model is missing, damaged or of an unknown format."""


class OptionError(RelatumError, ValueError):
    """An option has a value that is not allowed."""


def too_long(limit: int) -> InputError:
    return InputError(
        f"the text is over the limit of {limit:,} characters; split it, or raise --max-characters"
    )
