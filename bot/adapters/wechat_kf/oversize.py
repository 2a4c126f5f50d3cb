"""Recognises the text that WeChat sends in place of media that is too large.

Tencent does not publish its words, and a buyer may also write of a picture and a size ("图片太大，实物很小"). So a
notice must name one of WeChat's limits, or else consist wholly of phrases that a system would use.
"""

import re

_MAX_CHARACTERS = 60
_MEDIA = re.compile("图片|照片|语音|视频|文件")
_TOO_LARGE = re.compile("[过太较]大|超[过出限大]|大于")
_LIMIT = re.compile(r"(?<![\d.])(?:2|10|20) ?(?:MB?|兆)(?![a-z])", re.IGNORECASE)
_SYSTEM_PHRASES = re.compile(
    rf"{_MEDIA.pattern}|{_TOO_LARGE.pattern}|限制|上限|大小|体积|消息|内容|类型|提示|\W"
    "|收到|对方|用户|客户|发送|一[张个条段]|当前|该|此|已|的|暂时?|因"
    "|无法|不能|不支持|失败|展示|显示|查看|获取|接收|下载|同步|请[在到].{1,12}查看"
)


def withheld_media(text: str) -> str | None:
    """Returns WeChat's word for what it withheld, such as 图片, or None if a person wrote the text."""
    media = _MEDIA.search(text)
    if not (media and len(text) <= _MAX_CHARACTERS and _TOO_LARGE.search(text)):
        return None
    return media[0] if _LIMIT.search(text) or not _SYSTEM_PHRASES.sub("", text) else None
