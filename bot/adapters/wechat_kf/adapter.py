"""The adapter for 微信客服: what the platform can do, and how it connects, listens and sends."""

import logging
from contextlib import suppress
from urllib.parse import urlencode

from bot.adapters.contract import Inbox, Misconfigured, Rejected, Unavailable, Wait
from bot.adapters.wechat_kf import outgoing
from bot.adapters.wechat_kf.callback import CallbackServer
from bot.adapters.wechat_kf.client import Client
from bot.adapters.wechat_kf.config import Config, Timeouts
from bot.adapters.wechat_kf.protocol import (
    HISTORY_SECONDS,
    MAX_TEXT_BYTES,
    MAX_UPLOAD_BYTES,
    PLATFORM,
    REPLY_QUOTA,
    WRONG_ACCOUNT,
    SetupIncomplete,
    WrongSetting,
)
from bot.adapters.wechat_kf.sync import Syncer
from bot.domain.messages import Abilities, Outgoing

log = logging.getLogger(__name__)

_SCENE = "tingke"  # a link can carry a parameter only if it has a scene


class WechatKfAdapter:
    name = PLATFORM
    abilities = Abilities(
        text_limit=MAX_TEXT_BYTES,
        file_limit=MAX_UPLOAD_BYTES,
        buttons=True,
        keeps_messages_for=HISTORY_SECONDS,
        reply_quota=REPLY_QUOTA,
    )
    sees_group_forwards = False

    def __init__(self, config: Config, timeouts: Timeouts | None = None) -> None:
        timeouts = timeouts or Timeouts()
        self._config = config
        self._client = Client(config, timeouts)
        self._syncer = Syncer(config.account, self._client, timeouts)
        self._callbacks = CallbackServer(config, self._syncer.on_callback)
        self._chat_url = ""
        self._will_retry = False

    @property
    def problem(self) -> str | None:
        return self._callbacks.problem or self._syncer.problem

    def join_link(self, code: str) -> str | None:
        if not self._chat_url:
            return None
        return f"{self._chat_url}{'&' if '?' in self._chat_url else '?'}{urlencode({'scene_param': code})}"

    async def fetch_link(self) -> None:
        """Makes `join_link` work, without connecting. Raises Unavailable or Misconfigured."""
        try:
            await self._open()
        finally:
            await self._client.close()

    async def check(self) -> None:
        try:
            await self._open()
            with suppress(Wait):
                await self._syncer.fetch_page(limit=1)
        finally:
            await self._client.close()

    async def connect(self) -> None:
        self._will_retry = False
        self._config.validate()
        await self._callbacks.start()
        try:
            await self._open()
        except Unavailable:
            self._will_retry = True
            raise

    async def listen(self, inbox: Inbox) -> None:
        try:
            await self._syncer.run(inbox)
        except Unavailable:
            self._will_retry = True
            raise

    async def send(self, message: Outgoing) -> None:
        await outgoing.send(message, self._config.account, self._client)

    async def disconnect(self) -> None:
        # WeCom's console tests the callback URL before it lets the app be trusted, so the server must stay up
        # while the API still refuses us. It ends with the event loop.
        if not self._will_retry:
            await self._callbacks.stop()
        await self._client.close()

    async def _open(self) -> None:
        """Asks for the account's link, which proves the credentials, the app's rights and the account."""
        self._config.validate()
        self._client.open()
        try:
            await self._fetch_chat_url()
        except WrongSetting as failure:
            raise Misconfigured(str(failure)) from None

    async def _fetch_chat_url(self) -> None:
        try:
            answer = await self._client.call("kf/add_contact_way", {"open_kfid": self._config.account, "scene": _SCENE})
            self._chat_url = str(answer.get("url", ""))
        except (WrongSetting, SetupIncomplete):
            await self._check_account()
            raise
        except Rejected as refusal:
            await self._check_account()
            log.warning("Invitations will have no QR code: %s", refusal)  # a code can still be typed

    async def _check_account(self) -> None:
        """Raises WrongSetting if the account is not the company's. It lists those that are, as only the API can."""
        with suppress(Rejected):
            answer = await self._client.call("kf/account/list", {})
            names = {account.get("open_kfid"): account.get("name") for account in answer.get("account_list") or ()}
            if self._config.account not in names:
                choices = ", ".join(f"{open_kfid} ({name})" for open_kfid, name in names.items())
                raise WrongSetting(f"{WRONG_ACCOUNT}. It has: {choices or 'none yet'}")
