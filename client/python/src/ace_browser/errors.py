"""A class for each of the command line's exit codes."""

from .types import Receipt


class AceError(Exception):
    """A call has failed. The message names the cause and the next step."""

    def __init__(self, message: str, code: str = "other", receipt: Receipt | None = None) -> None:
        super().__init__(message)
        self.code = code
        """A stable name for the kind of cause, such as `not_found`."""
        self.receipt = receipt
        """How far the steps got, if it was one of them that failed."""


class BadInputError(AceError, ValueError):
    """An argument or a file is wrong. Nothing was done."""


class RefusedError(AceError):
    """The target is missing, ambiguous, or cannot take the action."""


class NoBrowserError(AceError):
    """The browser did not start or has ended, or this has been closed."""


class TimedOutError(AceError, TimeoutError):
    """What was waited for did not come."""


class PageFaultError(AceError):
    """The page did not load, or has crashed, hung or closed."""


class OutcomeUnknownError(AceError):
    """The action may or may not have been done. Look before you try again."""


class UnmetError(AceError):
    """The action reached the page, and its control is not as it should be."""


class ForbiddenError(AceError):
    """The policy, or the list of folders, does not allow it."""


def error_class(status: str) -> type[AceError]:
    classes: dict[str, type[AceError]] = {
        "BadInput": BadInputError,
        "Refused": RefusedError,
        "NoBrowser": NoBrowserError,
        "Timeout": TimedOutError,
        "PageFault": PageFaultError,
        "OutcomeUnknown": OutcomeUnknownError,
        "Unmet": UnmetError,
        "Forbidden": ForbiddenError,
    }
    return classes.get(status, AceError)
