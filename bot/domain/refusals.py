"""Why an action that was understood and allowed cannot be done."""

from enum import StrEnum, auto


class Reason(StrEnum):
    """Why an action was refused. Each reason has a text under `refused` in the wording."""

    NO_SUCH_REVIEW = auto()
    NO_SUCH_HELD_TEXT = auto()
    NOT_YOURS = auto()
    NOT_ANALYSED = auto()
    NOT_IN_TEXT = auto()
    NEVER_CORRECTED = auto()
    NOTHING_TO_UNDO = auto()
    CANNOT_SPLIT = auto()
    CANNOT_MERGE = auto()
    TOO_LONG = auto()
    IN_NO_GROUP = auto()
    NO_QUESTION = auto()
    BUYERS_COLUMN = auto()
    TOO_MANY_COLUMNS = auto()
    NO_SUCH_CHOICE = auto()
    TOO_MANY_TERMS = auto()
    NO_SUCH_TERM = auto()
    NO_SUCH_ALIAS = auto()
    NO_SUCH_MARK = auto()
    TOO_MANY_MARKS = auto()
    NOTE_TOO_LONG = auto()
    WRONG_CODE = auto()
    TOO_MANY_CODES = auto()
    ALREADY_JOINED = auto()
    OWNER_STAYS = auto()
    GROUPS_ONLY = auto()
    NOT_THIS_CHAT = auto()
    COMPETITORS_REVIEW = auto()
    TEXT_TOO_LONG = auto()
    REWARDS_A_REVIEW = auto()
    NO_SUCH_TEXT = auto()
    NOT_JUDGED_YET = auto()


class Refused(Exception):
    """An action cannot be done, and has changed nothing. `details` fill the gaps in the reason's text."""

    def __init__(self, reason: Reason, **details: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details
