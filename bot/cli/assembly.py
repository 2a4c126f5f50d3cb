"""Builds the bot's parts from the settings."""

from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from bot.adapters.wechat_kf import WechatKfAdapter

NO_PLATFORM = (
    "No platform is set up. Set TINGKE_WECHAT_KF_CORP_ID, TINGKE_TELEGRAM_TOKEN, TINGKE_WECOM_BOT_ID or "
    "TINGKE_WECHATY_ENDPOINT, or try `tingke chat`, which needs none."
)


def default_voice(settings: Settings) -> Voice:
    return Voice(settings.language, settings.timezone)


def platforms(settings: Settings) -> list[Adapter]:
    """Builds an adapter for each platform that has settings. The others' libraries are never imported."""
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
    if adapter := wechat_kf(settings):
        built.append(adapter)
    return built


def wechat_kf(settings: Settings) -> "WechatKfAdapter | None":
    corp_id, account = settings.wechat_kf_corp_id, settings.wechat_kf_account
    secret, token, key = settings.wechat_kf_secret, settings.wechat_kf_token, settings.wechat_kf_aes_key
    if not (corp_id and account and secret and token and key):
        return None
    from bot.adapters.wechat_kf import Config, WechatKfAdapter

    host, _, port = settings.wechat_kf_listen.rpartition(":")
    config = Config(
        corp_id=corp_id,
        secret=secret.get_secret_value(),
        account=account,
        token=token.get_secret_value(),
        aes_key=key.get_secret_value(),
        host=host,
        port=int(port),
        api_url=settings.wechat_kf_api_url,
    )
    return WechatKfAdapter(config)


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


def checked_redis_url(redis_url: SecretStr) -> str:
    """Returns the URL, unless Redis refuses it. A Redis that does not answer is no error: it is waited for."""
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

        return CeleryRunner(checked_redis_url(settings.redis_url))
    from workers.local import LocalRunner
    from workers.performer import Performer

    return LocalRunner(Performer(analyser(settings), scanner(settings)))
