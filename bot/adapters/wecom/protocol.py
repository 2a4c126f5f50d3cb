"""WeCom's commands, limits and error codes, each named once.

The frames follow Tencent's @wecom/aibot-node-sdk 1.0.7. docs/wecom.md says where the limits and the codes come from.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from bot.adapters.contract import Forbidden, Misconfigured, Rejected, Unavailable, Wait, WindowClosed
from bot.domain.messages import Rate

PLATFORM = "wecom"
GROUP_PREFIX = "group:"  # a private chat's id is its person's, which a company may spell as it likes, but for colons

MAX_MARKDOWN_BYTES = 20_480
CHAT_RATES = (Rate(30, 60), Rate(1_000, 3_600))  # replies and pushed messages together
CHUNK_BYTES = 512 * 1024
MIN_UPLOAD_BYTES = 5
MAX_UPLOAD_BYTES = 20 * 1024 * 1024
MAX_FILE_NAME_BYTES = 256

Json = dict[str, Any]


class Command(StrEnum):
    SUBSCRIBE = "aibot_subscribe"
    PING = "ping"
    MESSAGE = "aibot_msg_callback"
    EVENT = "aibot_event_callback"
    REPLY = "aibot_respond_msg"
    PUSH = "aibot_send_msg"
    UPLOAD_START = "aibot_upload_media_init"
    UPLOAD_CHUNK = "aibot_upload_media_chunk"
    UPLOAD_FINISH = "aibot_upload_media_finish"


@dataclass(frozen=True, slots=True)
class Timeouts:
    """How long the adapter waits, in seconds."""

    heartbeat: float = 30
    answer: float = 15  # long enough for a chunk to leave over a slow line
    download: float = 60
    reply_window: float = 86_400  # for which a message's req_id can be answered
    eviction: float = 300  # coming back evicts the other copy in turn
    shutdown: float = 5  # for the messages in hand when the bot stops


BUSY = -1
NOT_SUBSCRIBED = 846609
_TOO_OFTEN = {45009, 45033, 846607}  # the last also means that the chat cannot be pushed to
_NO_PUSH_HERE = 600039
_NOT_IN_CHAT = {93001, 93006, 93008}
_WRONG_SETTINGS = {
    853000: "WeCom refuses TINGKE_WECOM_BOT_ID with this TINGKE_WECOM_SECRET",
    93019: "WeCom knows no bot with this TINGKE_WECOM_BOT_ID",
    846601: "the bot that TINGKE_WECOM_BOT_ID names is not set to use a long connection (长连接)",
}


def refusal(command: Command, code: int) -> Exception:
    """Returns the error that a code stands for. WeCom's own wording is left out, as it can echo the request."""
    reason = f"WeCom answered {command} with error {code}"
    if code in _TOO_OFTEN:
        return Wait(CHAT_RATES[0].seconds, reason)
    if command is Command.PUSH and code == _NO_PUSH_HERE:
        return WindowClosed(reason)
    if command is Command.SUBSCRIBE and code in _WRONG_SETTINGS:
        return Misconfigured(_WRONG_SETTINGS[code])
    if command in (Command.SUBSCRIBE, Command.PING) or code in (BUSY, NOT_SUBSCRIBED):
        return Unavailable(reason)
    return Forbidden(reason) if code in _NOT_IN_CHAT else Rejected(reason)
