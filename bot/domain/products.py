"""A shop's listing titles, grouped into products with short names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from bot.domain.facets import AREAS
from bot.domain.goods import GOODS, NARROWER_WORDS, Goods, goods_in

_MAX_PLAIN_NAME_LENGTH = 8
_MAX_NAME_LENGTH = 14
_PLACES = "|".join(sorted(frozenset(["东北"]).union(*AREAS.values())))
# What sellers add to a title to be found and to sell.
_SALES_WORDS = re.compile(
    r"[【\[(（][^】\])）]*[】\])）]|20\d\d年?|约?(?<![A-Za-z\d])[\d.一两三五十半]+(?:-[\d.]+)?\s*"
    r"(?:公斤|千克|毫升|[斤克枚个只颗粒盒袋罐瓶箱包件支片升]|(?i:kg|g|ml|mm|l)(?![A-Za-z]))装?|[*×]\d+|"
    "正宗|正品|新鲜|当季|应季|时令|现[摘挖发货做采]|包邮|整箱|礼盒装?|特产|农家|自[种制产]|[产基]地|直[发供销]|精[选品]|特级|"
    "一级|优质|官方|旗舰店?|自营|新[款品货]|批发|顺丰|[纯全]?天然|野生|纯?手工|传统|散装|网红|爆款|家用|[大中小]果|净重|水果"
)


class Products:
    """A shop's products, worked out from its stored titles.

    `aliases` regroups them: it maps a title, a short name or a word in titles to a product's name.
    Nothing of this is stored, so removing an alias undoes it.
    """

    def __init__(self, titles: Collection[str], aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        self._goods = {title: goods_in(title) for title in titles}
        listed = {title: goods for title, goods in self._goods.items() if goods}
        grouped = _group_listed(listed) | _group_unlisted([title for title in titles if title not in listed])
        self._names = {title: self._regrouped(title, name) for title, name in grouped.items()}
        self.names = frozenset(self._names.values())

    def name(self, title: str) -> str:
        """A title's short name."""
        return self._names.get(title) or self._aliases.get(title, title)

    def titles_of(self, wanted: str) -> frozenset[str]:
        """The stored titles that a merchant's word means."""
        if wanted in self._names and not _is_plain(wanted) and wanted not in self.names:
            return frozenset([wanted])
        name = self._aliases.get(wanted, wanted)
        names = {name} & self.names | self._names_of_goods(name)
        if found := frozenset(title for title, short in self._names.items() if short in names):
            return found
        goods = goods_in(wanted)
        holding = {title for title in self._names if wanted.casefold() in title.casefold()}
        if goods is None:
            return frozenset(holding)
        # 红心猕猴桃 also means 猕猴桃红心5斤, and 红富士 does not mean 红富士苹果醋 where there are apples.
        words = re.split(
            "|".join(word for word in GOODS if GOODS[word] == goods and word not in NARROWER_WORDS), wanted
        )
        same_kind = (title for title, other in self._goods.items() if other and other.kind == goods.kind)
        narrowed = frozenset(title for title in same_kind if any(words) and all(word in title for word in words))
        return narrowed or frozenset(holding)

    def named_in(self, text: str) -> str | None:
        """The product that a review's text names, if it names just one of the shop's."""
        pattern, meanings = self._words
        meant = [names for word in pattern.findall(text) if (names := meanings[word])]
        common = frozenset.intersection(*meant) if meant else ()
        return next(iter(common)) if len(common) == 1 else None

    def _regrouped(self, title: str, name: str) -> str:
        if title in self._aliases or title in self._aliases.values():
            return self._aliases.get(title, title)
        goods = self._goods[title]
        held = (word for word in self._aliases if word in title and _may_name(word, goods))
        word = max(held, key=len, default=name)
        return self._aliases.get(word, name)

    def _names_of_goods(self, word: str) -> frozenset[str]:
        """The products that a word of the vocabulary covers: 橙子 covers 脐橙."""
        goods = None if word in NARROWER_WORDS else GOODS.get(word)
        return frozenset(
            self._names[title]
            for title, sold in self._goods.items()
            if goods and sold and goods.variety in (sold.kind, sold.variety)
        )

    @cached_property
    def _words(self) -> tuple[re.Pattern[str], dict[str, frozenset[str]]]:
        """Every word for one of the shop's products, and the products that it can mean."""
        kinds = {goods.kind for goods in self._goods.values() if goods}
        meanings = {name: frozenset([name]) for name in self.names if len(name) > 1}
        meanings |= {word: frozenset([name]) for word, name in self._aliases.items() if name in self.names}
        for word in (word for word, goods in GOODS.items() if goods.kind in kinds):
            meanings[word] = frozenset(map(self.name, self.titles_of(word)))
        # 核桃 must be matched too, or it would be taken for 桃.
        meanings |= {word: frozenset() for word in GOODS if word not in meanings and any(w in word for w in meanings)}
        words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
        return re.compile(f"(?:{words})(?!色(?!泽))" if words else "(?!)"), meanings


def _may_name(word: str, goods: Goods | None) -> bool:
    """Whether a word inside a title can stand for it: 苹果 cannot for 苹果醋."""
    named = goods_in(word)
    return len(word) > 1 and (named is None or (goods is not None and named.kind == goods.kind))


def _is_plain(title: str) -> bool:
    """Whether it is a name that a person would use, and not a listing's title."""
    return len(title) <= _MAX_PLAIN_NAME_LENGTH and not _SALES_WORDS.search(title)


def _group_listed(titles: Mapping[str, Goods]) -> dict[str, str]:
    """Names titles by their goods. Where a shop sells one variety of a kind, all of that kind are it."""
    varieties: dict[str, set[str]] = defaultdict(set)
    for goods in titles.values():
        varieties[goods.kind] |= {goods.variety} - {goods.kind}
    groups: dict[str, list[str]] = defaultdict(list)
    for title, goods in titles.items():
        groups[min(varieties[goods.kind]) if len(varieties[goods.kind]) == 1 else goods.variety].append(title)
    names: dict[str, str] = {}
    for name, members in groups.items():
        # A merchant who writes 烟台苹果 and 洛川苹果 means two products.
        own = sorted(title for title in members if _is_plain(title) and (title not in GOODS or len(members) == 1))
        kept = sorted(own, key=len, reverse=True) if len(own) > 1 or own == members else []
        names |= {title: next((plain for plain in kept if plain in title), name) for title in members}
    return names


def _group_unlisted(titles: Collection[str]) -> dict[str, str]:
    """Names titles by how they begin. Chinese puts the noun last, so beginnings that end alike are one product."""
    openings = {title: title if _is_plain(title) else _opening(title) for title in titles}
    distinct = set(openings.values())
    endings = Counter(opening[start:] for opening in distinct for start in range(len(opening) - 2))
    nouns = {word for word in distinct | {e for e, n in endings.items() if n > 1} if re.fullmatch("[一-鿿]{2,}", word)}

    def shared(opening: str) -> str:
        parts = (opening[start:end] for start in range(len(opening)) for end in range(start + 2, len(opening) + 1))
        found = (
            part for part in parts if part in nouns and opening[:-1] != part
        )  # one character more is another thing
        return max(found, key=lambda part: (part != opening, endings[part], len(part)), default=opening)

    return {title: title if _is_plain(title) else shared(opening) for title, opening in openings.items()}


def _opening(title: str) -> str:
    """A title's first words that sell nothing, up to the noun that it goes on to repeat: 鲜花饼 of 鲜花饼玫瑰饼."""
    phrases = [phrase.strip(" -|/,，") for phrase in re.split(f"{_SALES_WORDS.pattern}|{_PLACES}", title[:120])]
    first = next((phrase for phrase in phrases if len(phrase) > 1), title)
    opening = ""
    for word in re.findall(r"\s*\S+", first):
        if opening and (len(opening + word) > _MAX_NAME_LENGTH or len(re.findall("[一-鿿]", opening)) > 4):
            break
        opening += word
    rest = "".join(phrases)
    ends = (end for end, char in enumerate(opening[1:_MAX_NAME_LENGTH], 2) if char >= "一" and rest.count(char) > 1)
    end = next(
        (end for end in ends if end >= len(opening) or rest.count(opening[end - 1 : end + 1]) < 2), _MAX_NAME_LENGTH
    )
    return opening[:end]
