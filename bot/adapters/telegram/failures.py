"""The library's errors as the contract's. Its own texts can hold the token, so none is passed on as it is."""

from datetime import timedelta

from telegram import error as telegram

from bot.adapters.contract import Forbidden, Moved, Rejected, Unavailable, Wait
from bot.adapters.telegram import ids
from bot.adapters.telegram.config import Config

CONFLICT_SECONDS = 10
NO_BOT_API = "no Telegram Bot API answers at TINGKE_TELEGRAM_API_URL"
REFUSALS = (Forbidden, Moved, Rejected)  # Telegram was reached, and said no


class WrongToken(Unavailable):
    """Telegram refuses the token. A poll or a send ends as in any outage; it is for `connect` to give up."""


class WrongAddress(Unavailable):
    """Something answers at the API's address, and it is no Bot API."""


def translate(error: Exception, config: Config) -> Exception:
    said = str(error).replace(config.token, "TOKEN")
    # The library chains a cause when the body was not JSON: then a relay or a proxy spoke, not Telegram.
    from_telegram = error.__cause__ is None
    match error:
        case telegram.RetryAfter(retry_after=delay):
            return Wait(delay.total_seconds() if isinstance(delay, timedelta) else delay)
        case telegram.ChatMigrated(new_chat_id=chat_id):
            return Moved(ids.address(chat_id))
        case telegram.Conflict():
            return Wait(CONFLICT_SECONDS, "another poller or a webhook holds TINGKE_TELEGRAM_TOKEN")
        case telegram.InvalidToken() if from_telegram and said.startswith("Unauthorized"):
            return WrongToken("Telegram does not accept TINGKE_TELEGRAM_TOKEN; @BotFather shows the current one")
        case telegram.InvalidToken():  # raised for any 404 too
            return WrongAddress(NO_BOT_API)
        case telegram.Forbidden() if from_telegram:
            return Forbidden(said)
        case telegram.BadRequest() if from_telegram:
            return Forbidden(said) if "chat not found" in said.lower() else Rejected(said)
        case telegram.NetworkError() if "too large" in said.lower():  # 413
            return Rejected("the message is too large for Telegram or the relay")
    return Unavailable(f"Telegram cannot be reached ({_kind(error)}); {config.advice}")


def _kind(error: Exception) -> str:
    if isinstance(error, TimeoutError | telegram.TimedOut):
        return "no answer in time"
    if error.__cause__ is None or isinstance(error.__cause__, telegram.TelegramError | ValueError):
        return "a server's error, or an answer that is not the Bot API's"
    return type(error.__cause__).__name__  # ConnectError, ProxyError, ReadError …
