"""The names that a shop's people use, and which of the shop's values each one means."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache

from bot.domain.facets import AREAS, COURIERS, Facet, provinces_in
from bot.domain.goods import GOODS
from bot.domain.numerals import with_digits
from bot.domain.products import Products
from lexicons.normalise import fold

_PLATFORMS = (
    "拼多多 拼夕夕 pdd",
    "抖音 抖店",
    "京东 狗东 jd",
    "天猫",
    "淘宝",
    "快手",
    "视频号",
    "小红书",
    "美团",
    "有赞",
    "微店",
)
_KINDS_OF_STORE = ("", "店", "店铺", "小店", "旗舰店", "平台")
_GENERIC_ENDING = re.compile("(?:官方)?(?:旗舰|专营|专卖|小)?店铺?$|仓库?$|装$|批次?$")
_SIZE = re.compile(r"\d+(?:\.\d+)?(?:斤|公斤|kg|克|g|枚|个|只|颗|袋|盒)|[大中小]果|礼盒|家庭装")
_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=[点号斤年页]|[月日](?![报底初])|星(?!期)|天(?!猫))")  # 8 点
_PROVINCES = frozenset[str]().union(*AREAS.values())
_NUMERALS = {with_digits(word): word for word in (*"一两三四五六七八九十", "十二", "十五", "二十", "二十四", "三十")}


def plain_text(text: str) -> str:
    """Simplified, lower case and half width, with single spaces. Mentions are found in this."""
    return _BEFORE_A_UNIT.sub("", " ".join(fold(unicodedata.normalize("NFKC", text)).split()))


def as_typed(words: str, typed: str) -> str:
    """The stretch of a typed text whose plain form is `words`. Where there is none, the words themselves."""
    letters = [(letter, at) for at, character in enumerate(typed) for letter in plain_text(character) if letter != " "]
    wanted = words.replace(" ", "")
    start = "".join(letter for letter, _ in letters).find(wanted) if wanted else -1
    return typed[letters[start][1] : letters[start + len(wanted) - 1][1] + 1] if start >= 0 else words


@lru_cache(maxsize=65_536)
def spelling(name: str) -> str:
    """A name as a command's words give it, where a comma is a space."""
    return plain_text(re.sub("[,，;；、]", " ", name))


@dataclass(frozen=True, slots=True)
class Values:
    """What a name selects. It has no values where the name is well known and the shop has no such thing."""

    facet: str
    values: frozenset[str]


@dataclass(frozen=True)
class ShopNames:
    facets: Mapping[str, Collection[str]] = field(default_factory=dict)  # without the products
    products: Products = field(default_factory=lambda: Products((), {}))
    titles: Collection[str] = ()  # the products as they are stored
    aliases: Collection[str] = ()
    members: Collection[str] = ()
    competitors: Collection[str] = ()
    marks: Mapping[int, str] = field(default_factory=dict)  # their notes by number, the earliest first
    first_day: date | None = None

    def values_of(self, facet: str) -> frozenset[str]:
        return self.products.names if facet == Facet.PRODUCT else frozenset(self.facets.get(facet, ()))

    @cached_property
    def folded_titles(self) -> Mapping[str, str]:
        return {spelling(title): title for title in self.titles}

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word worth looking for in a sentence, folded."""
        products = (
            *self.products.names,
            *self.aliases,
            *(word for word in GOODS if len(word) > 1 or self.products.titles_of(word)),
        )
        return frozenset((*self._meanings, *map(spelling, products)))

    def meanings(self, word: str) -> list[Values]:
        """What a folded word can select, the likeliest first. A word that is only part of a name selects it too."""
        product = self._product(word)
        known = self._meanings.get(word, [])
        if product.values and not any(word in map(spelling, meaning.values) for meaning in known):
            known = [*known, product] if word in self._meanings else [product]
        elif word in GOODS:
            known = [*known, product]
        if not any(meaning.values for meaning in known) and len(word) > 1 and not word.isdecimal():
            known = [*self._holding(word), *known]
        return sorted(known, key=lambda meaning: not meaning.values)

    def _product(self, word: str) -> Values:
        """A place or a size is not a product, though listings' titles hold them."""
        spelt = next((name for name in (*self.products.names, *self.aliases) if spelling(name) == word), None)
        spelt = spelt or self.folded_titles.get(word)
        titles = self.products.titles_of(spelt or word) if spelt or word not in self._meanings else frozenset()
        names = frozenset(map(self.products.name, titles))
        is_part_of_one = any(title not in titles and self.products.name(title) in names for title in self.titles)
        return Values(Facet.PRODUCT, titles if is_part_of_one else names)

    def _holding(self, word: str) -> Iterator[Values]:
        for facet, values in self.facets.items():
            if holding := frozenset(value for value in values if word in spelling(value)):
                yield Values(facet, holding)

    @cached_property
    def _meanings(self) -> dict[str, list[Values]]:
        """A buyer's province comes before an origin of the same name, and a whole name before a shortened one."""
        meanings: dict[str, dict[str, set[str]]] = {}
        for word, facet, values in (*self._places(), *self._whole_names(), *self._short_names()):
            meanings.setdefault(word, {}).setdefault(facet, set()).update(values)
        for word, facet, values in self._whole_names():
            if facet != Facet.PROVINCE:
                meanings[word][facet] = set(values)
        return {
            word: [Values(facet, frozenset(values)) for facet, values in by_facet.items()]
            for word, by_facet in meanings.items()
        }

    def _places(self) -> Iterator[tuple[str, str, Collection[str]]]:
        for place in (*AREAS, *_PROVINCES):
            provinces = provinces_in(place) if self.facets.get(Facet.PROVINCE) else ()
            for ending in ("", "省", "市", "地区", "三省"):
                yield place + ending, Facet.PROVINCE, provinces

    def _whole_names(self) -> Iterator[tuple[str, str, Collection[str]]]:
        for facet, values in self.facets.items():
            if facet != Facet.REGION:
                yield from ((spelling(value), facet, [value]) for value in values)

    def _short_names(self) -> Iterator[tuple[str, str, Collection[str]]]:
        for platform in map(str.split, _PLATFORMS):
            stores = [
                store for store in self.values_of(Facet.STORE) if any(word in spelling(store) for word in platform)
            ]
            words = (word + kind for word in platform for kind in _KINDS_OF_STORE)
            yield from ((word, Facet.STORE, stores) for word in words)
        for courier in COURIERS:
            couriers = self.values_of(Facet.COURIER) & {courier}
            for ending in ("", "快递", "物流", "速递", "速运"):
                yield courier.removesuffix("物流") + ending, Facet.COURIER, couriers
        for facet, values in self.facets.items():
            for value in values:
                yield from ((word, facet, [value]) for word in _shortened(facet, spelling(value)))


def _shortened(facet: str, value: str) -> Iterator[str]:
    """眉县仓 is also 眉县, and 5斤装 大果 is also 五斤装, 5斤 and 大果."""
    if len(stem := _GENERIC_ENDING.sub("", value)) > 1 and not stem.isdecimal():
        yield stem
    if facet == Facet.SKU:
        for size in _SIZE.findall(with_digits(value)):
            spoken = re.sub(r"^[\d.]+", lambda number: _NUMERALS.get(number[0], number[0]), size)
            yield from (word + ending for word in (size, spoken) for ending in ("", "装"))
