"""One product goes by several names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

_COMMON_ALIASES = {
    "奇异果": "猕猴桃",
    "西红柿": "番茄",
    "马铃薯": "土豆",
    "洋芋": "土豆",
    "地瓜": "红薯",
    "番薯": "红薯",
    "桂圆": "龙眼",
    "鳄梨": "牛油果",
    "桔子": "橘子",
}


@dataclass(frozen=True, slots=True)
class Products:
    """Aliases are applied as reviews are read, so removing one undoes it."""

    own_aliases: Mapping[str, str]

    def canonical(self, name: str) -> str:
        if name not in self.own_aliases and name not in self.own_aliases.values():
            name = _COMMON_ALIASES.get(name, name)
        return self.own_aliases.get(name, name)

    def matching(self, wanted: str, stored: Collection[str]) -> frozenset[str]:
        """Every stored name that holds the wanted one or an alias of it: listings have long titles."""
        product = self.canonical(wanted)
        names = {wanted, product} | {n for n in (*_COMMON_ALIASES, *self.own_aliases) if self.canonical(n) == product}
        exact = {name for name in stored if self.canonical(name) == product}
        holding = {name: n for name in stored for n in sorted(names) if n.casefold() in name.casefold()}
        # One character more makes another product, where the shop has both: 苹果醋 beside 苹果.
        return frozenset(exact | {name for name, n in holding.items() if not exact or len(name) > len(n) + 1})
