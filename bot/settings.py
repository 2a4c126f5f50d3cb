"""The operator's settings. docs/reference.md describes each, and a test keeps the two in step."""

import difflib
import io
import logging
import os
import re
from collections.abc import Collection
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv import load_dotenv
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.chat.replies.voice import Language
from bot.errors import OperatorError
from lexicons.segmenting import SegmenterName
from models.card import SHIPPED
from models.loading import ModelSource

log = logging.getLogger(__name__)

PREFIX = "TINGKE_"
_NEEDED_TOGETHER = (
    ("wechaty_endpoint", "wechaty_token"),
    ("wecom_bot_id", "wecom_secret"),
    ("wechat_kf_corp_id", "wechat_kf_secret", "wechat_kf_account", "wechat_kf_token", "wechat_kf_aes_key"),
)
_UNREADABLE = "Cannot read .env. Save it as UTF-8, and check its permissions."


class Access(StrEnum):
    INVITE = "invite"
    OPEN = "open"


def _redis_url(url: SecretStr) -> SecretStr:
    try:
        parts = urlsplit(url.get_secret_value())
        if (
            parts.scheme in ("redis", "rediss")
            and parts.hostname
            and parts.port != 0
            and re.fullmatch(r"/?\d*", parts.path)
        ):
            return url
    except ValueError:
        pass
    raise ValueError("it should look like redis://:PASSWORD@HOST:6379/0, with the password percent-encoded")


def _is_host_and_port(address: str) -> bool:
    found = re.fullmatch(r"[\w.-]+:(\d{1,5})", address)
    return found is not None and 0 < int(found[1]) < 2**16


def _host_and_port(address: str) -> str:
    if _is_host_and_port(address):
        return address
    raise ValueError("it should be HOST:PORT")


def _listening_address(address: str) -> str:
    if address == "off" or _is_host_and_port(address):
        return address
    raise ValueError("it should be HOST:PORT, or off")


def _zone(name: Any) -> ZoneInfo:
    try:
        return name if isinstance(name, ZoneInfo) else ZoneInfo(name)
    except (LookupError, OSError, ValueError):
        raise ValueError("it should name a time zone, such as Asia/Shanghai") from None


def _path(written: Any) -> Path:
    """Expands ~, and refuses other shell syntax: TINGKE_HOME=$HOME/tingke would make a folder named $HOME."""
    path = Path(os.path.expanduser(str(written).strip()))  # noqa: PTH111, since pathlib's raises for an unknown user
    if re.search(r"^[~“‘\"']|\$[A-Z{]|%[A-Z]+%", str(path)) and not path.exists():
        raise ValueError(f"{path} should be a plain path, with no variable or quotation mark; ~/ is your own folder")
    return path


_FROM_HOME = BeforeValidator(_path)
_ANY_CASE = BeforeValidator(lambda word: str(word).strip().lower())
Folder = Annotated[DirectoryPath, _FROM_HOME]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, str_strip_whitespace=True)

    home: Annotated[Path, _FROM_HOME] = Field(default_factory=lambda: user_data_path("tingke"))
    access: Annotated[Access, _ANY_CASE] = Access.INVITE
    language: Annotated[Language, _ANY_CASE] = Language.CHINESE
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] = ZoneInfo("Asia/Shanghai")

    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"
    telegram_proxy: SecretStr | None = None
    wechat_kf_corp_id: str | None = None
    wechat_kf_secret: SecretStr | None = None
    wechat_kf_account: str | None = None
    wechat_kf_token: SecretStr | None = None
    wechat_kf_aes_key: SecretStr | None = None
    wechat_kf_listen: Annotated[str, AfterValidator(_host_and_port)] = "127.0.0.1:9643"
    wechat_kf_api_url: str = "https://qyapi.weixin.qq.com"
    wechaty_endpoint: str | None = None
    wechaty_token: SecretStr | None = None
    wechaty_tls: bool = True
    wechaty_ca: Annotated[FilePath, _FROM_HOME] | None = None
    wecom_bot_id: str | None = None
    wecom_secret: SecretStr | None = None
    wecom_bot_name: str = ""
    wecom_url: str = "wss://openws.work.weixin.qq.com"

    model: Folder = Field(default=SHIPPED, validate_default=False)
    base_model: Folder | None = None
    segmenter: Annotated[SegmenterName, _ANY_CASE] = SegmenterName.RJIEBA
    pkuseg_model: Folder | None = None
    threads: PositiveInt | None = None

    redis_url: Annotated[SecretStr, AfterValidator(_redis_url)] | None = None
    monitor: Annotated[str, _ANY_CASE, AfterValidator(_listening_address)] = "127.0.0.1:9642"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _ANY_CASE] = "info"

    @model_validator(mode="after")
    def _come_together(self) -> Self:
        for names in _NEEDED_TOGETHER:
            given, *_, lacking = sorted(names, key=lambda name: getattr(self, name) is None)
            if getattr(self, given) is not None and getattr(self, lacking) is None:
                raise OperatorError(f"{variable(lacking)} is missing: {variable(given)} needs it.")
        return self

    @classmethod
    def load(cls) -> Self:
        """Reads the environment, after adding `.env` to it, so that HF_ENDPOINT and HTTPS_PROXY work there too."""
        _load_file()
        _check_spelling()
        try:
            return cls()
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ").replace("Input", "it")
            if first["type"].startswith("path_"):
                reason = reason.replace("Path", str(Path(first["input"]).absolute()))
            raise OperatorError(f"{variable(str(first['loc'][0]))} is wrong: {reason}.") from None

    def model_source(self) -> ModelSource:
        return ModelSource(self.model, self.base_model, self.segmenter, self.pkuseg_model, self.threads)


def variable(field: str) -> str:
    return PREFIX + field.upper()


def _load_file() -> None:
    """Adds `.env` to the environment. A bad line of ours stops the command, and another program's is skipped."""
    try:
        text = Path(".env").read_text(encoding="utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):
        return
    except (OSError, ValueError):
        raise OperatorError(_UNREADABLE) from None
    if "\0" in text:  # UTF-16
        raise OperatorError(_UNREADABLE)
    for line in parse_stream(io.StringIO(text)):
        name, ours = (line.key or "").upper(), re.search(rf"{PREFIX}\w+", line.original.string, re.ASCII)
        if ours and (line.error or (name and not name.isidentifier())):
            raise OperatorError(f"The line for {ours[0]} in .env should read NAME=value, with any quotes closed.")
        head, _, field = name.partition("_")
        if f"{head}_" != PREFIX and field.lower() in Settings.model_fields and _like(f"{head}_", [PREFIX]):
            raise OperatorError(f"{name} is not a setting. Did you mean {variable(field)}?")
    load_dotenv(stream=io.StringIO(text), interpolate=False)


def _like(word: str, known: Collection[str]) -> list[str]:
    return difflib.get_close_matches(word, known, n=1, cutoff=0.75)


def _check_spelling() -> None:
    """Refuses a name that is nearly a setting's: a mistyped TINGKE_HOME would open an empty ledger."""
    for name in os.environ:
        field = name.upper().removeprefix(PREFIX).lower()
        if name.upper().startswith(PREFIX) and field not in Settings.model_fields:
            shortened = [known for known in Settings.model_fields if len(field) > 3 and field in known]
            likely = _like(field, Settings.model_fields) or shortened
            if likely and not os.environ.get(variable(likely[0])):
                raise OperatorError(f"{name} is not a setting. Did you mean {variable(likely[0])}?")
            log.warning("%s is not a setting, and is ignored.", name)
