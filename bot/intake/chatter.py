"""Recognises messages that are only a greeting or thanks. Anything more, such as "谢谢老板，很甜", is a review."""

import re
import unicodedata

_WHOM = "(?:老板娘?|掌柜|客服|店家|亲亲?|你们?|您|机器人|听客|there|bot)?"
_TONE = "[啊呀哈哦噢喔呢啦嘞咯了哟]*"
_GREETING = (
    "你好|您好|你们好|大家好|老板好|早上好|上午好|中午好|下午好|晚上好|早安?|晚安|嗨|哈[喽啰罗]|喂|请问|打扰一下|打扰|"
    "在[吗么嘛嗎]|在不在?|有人在?[吗么嘛]|hi|hello|hey|good(?:morning|afternoon|evening)"
)
_THANKS = (
    "(?:非常|十分|太)?(?:谢谢|謝謝|感谢|感謝|多谢)|谢[了啦]|辛苦|麻烦[你您]?了|收到|好的|好滴|好嘞|好吧|嗯|哦|噢|知道了|明白|了解|"
    "不客气|再见|拜拜|ok(?:ay)?|thanks?(?:you)?|thx|3q|bye|gotit"
)
_ONLY_GREETING = re.compile(f"{_WHOM}(?:(?:{_GREETING}){_TONE}{_WHOM}){{1,4}}")
_ONLY_THANKS = re.compile(f"{_WHOM}(?:(?:{_THANKS}){_TONE}{_WHOM}){{1,4}}")
_LONGEST = 40


def is_greeting(text: str) -> bool:
    return len(text) <= _LONGEST and _ONLY_GREETING.fullmatch(words_of(text)) is not None


def is_thanks(text: str) -> bool:
    return len(text) <= _LONGEST and _ONLY_THANKS.fullmatch(words_of(text)) is not None


def words_of(text: str) -> str:
    """The text without punctuation or emoji, which WeChat spells [微笑]."""
    return re.sub(r"\[\w{1,8}\]|[\W_]", "", unicodedata.normalize("NFKC", text).lower())
