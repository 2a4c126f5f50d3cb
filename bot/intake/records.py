"""A forwarded conversation, read as reviews."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from bot.domain.messages import RecordLine
from bot.intake.boilerplate import is_default_text, without_quotes
from bot.intake.chatter import is_greeting, is_thanks, words_of
from bot.intake.reading import Draft, Reading

_STAFF = re.compile("客服|售后|店小二|官方|自营|旗舰店|专[营卖]店|^(?:商家|卖家|店家)")
# Buyers keep shops too, so such a name is the seller's only if it also speaks like one.
_SHOPKEEPER = re.compile("掌柜|店长|店主|(?:水果|生鲜|特产|小|网|微)店$")
_SELLING = re.compile("^亲|您|抱歉|不好意思|给你|欢迎|感谢")
# How WeChat writes, inside a record, a message that is not text.
_ATTACHMENT = re.compile(
    r"\[(?:图片|视频|语音|动画表情|表情|位置|名片|红包|转账|聊天记录)\][\s\d\"″秒]*|\[(?:文件|链接|小程序)\].*"
)


def read_record(lines: Sequence[RecordLine], zone: ZoneInfo, *, merchant: str) -> Reading:
    """A review for each buyer's turn. The merchant's answers and others' greetings do not end a turn."""
    sellers = {line.speaker for line in lines if _is_sellers(line, merchant)}
    said: list[tuple[RecordLine, str]] = []
    skipped = default_texts = 0
    for line in lines:
        text = without_quotes(line.text or "").strip()
        if line.text is None or _ATTACHMENT.fullmatch(text):
            skipped += 1
        elif line.speaker in sellers or not text or is_greeting(text) or is_thanks(text):
            continue
        elif is_default_text(text):
            default_texts += 1
        else:
            said.append((line, text))

    drafts = []
    for _, grouped in groupby(said, key=lambda entry: (entry[0].conversation, entry[0].speaker)):
        turn = list(grouped)
        text = "\n".join(text for _, text in turn)
        if words_of(text):
            at = next((_local(line.sent_at, zone) for line, _ in turn if line.sent_at), None)
            drafts.append(Draft(text, written_at=at))
    return Reading(tuple(drafts), default_texts=default_texts, skipped=skipped)


def _is_sellers(line: RecordLine, merchant: str) -> bool:
    name = line.speaker.strip().casefold()
    if _SHOPKEEPER.search(name) and _SELLING.search(line.text or ""):
        return True
    return bool(name) and (name == merchant.strip().casefold() or _STAFF.search(name) is not None)


def _local(at: datetime, zone: ZoneInfo) -> datetime:
    return at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone)
