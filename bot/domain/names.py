"""Telling a person's name from other words."""

import re

import rjieba

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟"
    "姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文"
    "施洪季倪傅萧俞章鲁葛伍翟聂庄殷岳齐柳梅祝童張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮葉蘇呂盧"
)
_ALSO_WORDS = "周马何高谢许曾余于叶程任钟石金付方白段雷龙毛顾万钱严孔向常汤易赖文季齐祝"
_GIVEN = r"(?![的了吗呢吧啊呀是在不没很太都也就还给把被说你我他她这那个些收谢人客户员])[\u3400-\u9fff]"
_LONG_SURNAMES = ("欧阳", "司马", "上官", "诸葛")
NAME = rf"(?:{'|'.join(_LONG_SURNAMES)}|[{_SURNAMES}])(?:{_GIVEN}){{1,2}}"
_NAME = re.compile(NAME)
_PAUSE = re.compile(r"[^\u3400-\u9fff]|$|收|电话|手机|地址")


def name_length(text: str) -> int:
    """The length of the name that a text begins with, or 0. A word that only begins like one, such as 常客, is none."""
    found = _NAME.match(text)
    if found is None:
        return 0
    if text.startswith(_LONG_SURNAMES):
        return found.end()
    words: list[tuple[str, str]] = rjieba.tag(found[0] if _PAUSE.match(text, found.end()) else text[:8])
    first, tag = words[0]
    is_tagged = tag.startswith("nr")
    if len(first) > 3 or (len(first) > 1 and not is_tagged):
        return 0
    ends = [end for end in range(found.end(), 1, -1) if _PAUSE.match(text, end)]
    if ends:
        return ends[0]
    # With no pause after it, only the segmenter can tell where a name ends.
    if len(first) == 1 and len(words) > 1 and (words[1][1].startswith("nr") or first not in _ALSO_WORDS):
        return min(1 + len(words[1][0]), found.end())
    return min(len(first), found.end()) if is_tagged and len(first) > 1 else 0


def is_name(word: str) -> bool:
    return name_length(word) == len(word) > 0
