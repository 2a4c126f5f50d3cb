"""What Telegram refuses to send."""

import io
import math
import re
import time
from collections import defaultdict

from PIL import Image, UnidentifiedImageError

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_CALLBACK_BYTES = 64
MAX_DOWNLOAD = 20 * 1024 * 1024
MAX_UPLOAD = 50 * 1024 * 1024
MAX_PHOTO = 10 * 1024 * 1024

# Messages in so many seconds. Telegram says "about", and a busy machine bunches requests, so each has some slack.
PER_CHAT = (3, 2)
PER_GROUP = (20, 58)
OVERALL = (30, 0.7)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def buttons_in(arguments):
    return [button for row in arguments.get("reply_markup", {}).get("inline_keyboard", []) for button in row]


def message_fault(arguments):
    """In Telegram's words."""
    if "text" in arguments and not arguments["text"].strip():
        return "message text is empty"
    if units(arguments.get("text", "")) > MAX_TEXT:
        return "message is too long"
    if units(arguments.get("caption", "")) > MAX_CAPTION:
        return "message caption is too long"
    if any(not 0 < len(button["callback_data"].encode()) <= MAX_CALLBACK_BYTES for button in buttons_in(arguments)):
        return "BUTTON_DATA_INVALID"
    if b"" in (arguments.get("document"), arguments.get("photo")):
        return "file must be non-empty"
    if len(arguments.get("document", b"")) > MAX_UPLOAD or len(arguments.get("photo", b"")) > MAX_PHOTO:
        return "file is too big"
    return None


def photo_fault(content):
    try:
        short, long = sorted(Image.open(io.BytesIO(content)).size)
    except UnidentifiedImageError:
        return "IMAGE_PROCESS_FAILED"
    return "PHOTO_INVALID_DIMENSIONS" if short + long > 10_000 or long > 20 * short else None


def menu_fault(commands):
    if len(commands) > 100:
        return "BOT_COMMANDS_TOO_MUCH"
    if not all(re.fullmatch("[a-z0-9_]{1,32}", entry["command"]) for entry in commands):
        return "BOT_COMMAND_INVALID"
    if not all(0 < len(entry["description"]) <= 256 for entry in commands):
        return "BOT_COMMAND_DESCRIPTION_INVALID"
    return None


class Flood:
    def __init__(self):
        self._sent = defaultdict(list)

    def admit(self, chat_id):
        """Counts a message and returns 0, or returns the seconds that it has to wait."""
        now = time.monotonic()
        windows = [(chat_id, PER_CHAT), ("all", OVERALL), *([(chat_id, PER_GROUP)] if chat_id < 0 else [])]
        for key, (messages, seconds) in windows:
            sent = self._sent[key]
            if len(sent) >= messages and (wait := sent[-messages] + seconds - now) > 0:
                return math.ceil(wait)
        self._sent[chat_id].append(now)
        self._sent["all"].append(now)
        return 0
