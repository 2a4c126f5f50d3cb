"""Builds the bot's parts from the settings."""

from pydantic import SecretStr

from bot.adapters.contract import Adapter
from bot.chat.replies.voice import Voice
from bot.errors import OperatorError
from bot.settings import Settings
from models.card import Card
from models.errors import ModelError
from models.loading import usable_cores
from workers.performer import Analyser, Scanner
from workers.runner import Runner

NO_PLATFORM = (
    "No platform is set up. Set TINGKE_TELEGRAM_TOKEN, TINGKE_WECOM_BOT_ID or TINGKE_WECHATY_ENDPOINT, "
    "or try `tingke chat`, which needs none."
)


def default_voice(settings: Settings) -> Voice:
    return Voice(settings.language, settings.timezone)


def platforms(settings: Settings) -> list[Adapter]:
    """Those that have settings. The others' libraries are never imported."""
    built: list[Adapter] = []
    if settings.telegram_token:
        from bot.adapters.telegram import TelegramAdapter
        from bot.chat.commands.registry import menu

        proxy = settings.telegram_proxy.get_secret_value() if settings.telegram_proxy else None
        token, commands = settings.telegram_token.get_secret_value(), menu(default_voice(settings))
        built.append(TelegramAdapter(token, api_url=settings.telegram_api_url, proxy=proxy, menu=commands))
    if settings.wechaty_endpoint and settings.wechaty_token:
        from bot.adapters.wechaty import WechatyAdapter

        token = settings.wechaty_token.get_secret_value()
        built.append(WechatyAdapter(settings.wechaty_endpoint, token, tls=settings.wechaty_tls, ca=settings.wechaty_ca))
    if settings.wecom_bot_id and settings.wecom_secret:
        from bot.adapters.wecom import WecomAdapter

        secret = settings.wecom_secret.get_secret_value()
        built.append(WecomAdapter(settings.wecom_bot_id, secret, url=settings.wecom_url, name=settings.wecom_bot_name))
    return built


def analyser(settings: Settings) -> Analyser:
    if "model" in settings.model_fields_set:
        try:
            Card.load(settings.model)
        except ModelError as error:
            raise OperatorError(f"TINGKE_MODEL is wrong: {error}") from None
    return settings.model_source().load()


def scanner(settings: Settings) -> Scanner:
    from models.ocr import Ocr

    return Ocr(settings.threads or usable_cores())


def accepted_url(redis_url: SecretStr) -> str:
    """A Redis that is away is waited for. One that says no would never say yes."""
    from workers.broker import refuses

    if refuses(url := redis_url.get_secret_value()):
        raise OperatorError(
            "Redis refuses TINGKE_REDIS_URL: check its password, database number, certificate and options. "
            "Redis must be release 6 or later."
        )
    return url


def runner(settings: Settings) -> Runner:
    if settings.redis_url:
        from workers.remote import CeleryRunner

        return CeleryRunner(accepted_url(settings.redis_url))
    from workers.local import LocalRunner
    from workers.performer import Performer

    return LocalRunner(Performer(analyser(settings), scanner(settings)))
