"""Turns the requests that say what a word means, or that two names are one product, into commands."""

import re

from bot.chat.mentions import Kind, Mention
from bot.chat.names import plain_text
from bot.chat.replies.voice import Language, catalogue
from bot.chat.requests.changes import REMOVING
from bot.chat.requests.utterance import Incomplete, Request, Utterance
from bot.domain.facets import Facet
from lexicons.labels import Attribute

# The word that is taught stands between one of these and what is said of it.
_BEFORE_A_WORD = (
    "(?:教|告诉|给)你.{0,3}[词话法]|教词|新词|教过?的|忘掉|删掉|去掉|记住|[记听]好|记着|认识一下|以后|往后|凡是|"
    "告诉你|知道|不懂|加个(?:词条?)?|(?:[东西][北南]|[本当]地|老家|[四广][川东])话|方言|^带|"
    "[看见碰遇]到|看见|出现|(?:评[价论]里|客[人户]|顾客|买家|有人|我们[这店][里儿边]?)?[说讲写](?!法)的?|"
    "我们[这店][里儿边]?|[把将,: ]"
)
_AFTER_A_WORD = re.compile(
    "[这那]?[两俩]?个(?:[词字]|说法)|这词|[的你就都也可 ]*(?:啥|认错|不要|其实|"
    "一律|在我们|在咱|不?是|不?算|表示|代表|等于|属于|指|意思|当|按|归|记[成作为]|"
    "[加放收列][到进入]|删掉|去掉|忘了|口感|新鲜)|的时候|[,:]|$"
)
_NO_WORD = re.compile(".*(?:[你我咱词]|意思)|[这那记学教就]|一下")
_LONGEST_WORD = 8
_PRAISE = "夸|褒|表扬|正面|满意|喜欢|赞|(?<![记听])好"
_BLAME = "不好|不行|不满|差|坏|问题|投诉|骂|贬|负面|嫌|毛病|抱怨"
_SAME_AS = (
    "和|跟|与|(?:其实|本来|也|指的)?就是指?|指的是|等于|[也又就改]叫|简称为?|改名[叫为成]?|叫[做作]?|缩写?成|显示成|"
    "(?:合并|[归并算合挂])[到进入在]|[算记归][作成为]|算|当[成作]|按"
)
_ALIAS = re.compile(
    rf"(?:^(?!.*[说写]的)|[把,管]|以后(?:我说)?|[说写]的|合并)(?!把|以后)"
    rf"「?(\w{{2,12}}?)」?(?:,|别\w{{2,4}},)?(?:[都就别]|统一|一律)?(?:{_SAME_AS})"
    r"「?(\w{2,12}?)」?(?:其实|就?是|就行|不|合|算|归成|当成|里|下面|底下|名下|统计|一回事|一样|吧|,|\W*$)"
)


def teach(said: Utterance) -> Request:
    """The command that teaches a word. With no attribute named, it takes the word's own, or else quality."""
    word = next((min(mention.values) for mention in said.all(Kind.WORD)), None) or _word_taught(said.text)
    if said.says("哪些|(?:什么|啥)(?:词|说法)|有啥|^词库|怎么教|看看|列出") or not word:
        return Request("teach")
    plain = plain_text(word)
    word = said.as_typed(plain)
    if said.says(f"{REMOVING}|不要了"):
        return Request("teach", ("删除", word))
    rest = said.without(at := said.text.find(plain), at + len(plain))
    meaning = re.sub(f"(?:不是|不算|别当|别算)[^,]*?(?:{_BLAME}|{_PRAISE})", "", rest.text)
    is_blame, is_praise = (re.search(side, meaning) for side in (_BLAME, _PRAISE))
    topics = rest.all(Kind.FAULT, Kind.ATTRIBUTE)
    if not (topics or is_blame or is_praise):
        raise Incomplete("request.which_attribute", word=word)
    topics = topics or said.all(Kind.FAULT)
    attribute = _attribute(topics[-1]) if topics else Attribute.QUALITY
    return Request(
        "teach",
        (word, catalogue(Language.CHINESE)[f"attribute.{attribute}"], "好" if is_praise and not is_blame else "差"),
    )


def _word_taught(text: str) -> str | None:
    """The first few characters that follow a lead-in and are none themselves."""
    start = 0
    while start < len(text):
        if lead := re.match(f"(?:{_BEFORE_A_WORD})+", text[start:]):
            start += lead.end()
        after = _AFTER_A_WORD.search(text, start + 1)
        word = text[start : after.start()] if after else ""
        is_clean = not (_NO_WORD.match(word) or re.search(_BEFORE_A_WORD, word))
        if word.isalnum() and len(word) <= _LONGEST_WORD and is_clean:
            return word
        following = re.compile(_BEFORE_A_WORD).search(text, start + 1)
        start = following.start() if following else len(text)
    return None


def _attribute(mention: Mention) -> Attribute | None:
    return mention.faults[0].attribute if mention.faults else mention.attribute


def alias(said: Utterance) -> Request:
    products = [mention.text for mention in said.all(Kind.VALUE) if mention.facet == Facet.PRODUCT]
    found = _ALIAS.search(said.text)
    pair = list(found.groups()) if found and len(products) != 2 else products
    pair = [said.as_typed(re.sub(f"^(?:{REMOVING})", "", name)) for name in pair]
    if said.says(REMOVING) and not said.says("(?:别|不要|不用)[^,]*[分拆]开") and pair:
        return Request("alias", ("删除", next((name for name in pair if name in said.names.aliases), pair[0])))
    if len(pair) != 2:
        return Request("alias")
    is_reversed = said.says("(?:别名|小名|简称)[叫是]|的别名\\w|[也又]叫") or (
        pair[0] in said.names.products.names and said.says("[和跟与]")
    )
    return Request("alias", tuple(pair[::-1] if is_reversed else pair))
