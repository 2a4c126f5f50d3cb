"""Which kind of farm produce a listing's title sells."""

import re
from collections import Counter
from dataclasses import dataclass

# Each entry is a kind of goods, then after a colon the varieties that are sold as products of their own.
# "=" joins synonyms, of which the first is shown. "~" adds a word that implies the goods but means less.
_GOODS = """
苹果~红富士~富士~嘎啦~花牛~蛇果 梨=梨子:香梨,雪梨,鸭梨,酥梨,秋月梨,皇冠梨 桃子=桃:水蜜桃,黄桃,油桃,蟠桃,冬桃
橙子=橙~甜橙:脐橙,血橙,冰糖橙,果冻橙~爱媛,夏橙,褚橙 柚子=柚:蜜柚,西柚=葡萄柚,沙田柚,文旦
橘子=桔子=柑橘=柑桔:蜜橘=蜜桔,砂糖橘=沙糖桔=砂糖桔=沙糖橘,沃柑,丑橘=丑柑=不知火,耙耙柑=粑粑柑,皇帝柑=贡柑,椪柑=芦柑
金桔=金橘 柠檬 猕猴桃=奇异果=弥猴桃 火龙果 芒果~贵妃芒~台芒~凯特芒~青芒 香蕉~小米蕉~苹果蕉 菠萝=凤梨 菠萝蜜 榴莲 山竹
荔枝~妃子笑 龙眼=桂圆 椰子~椰青 木瓜 牛油果=鳄梨 百香果 莲雾 释迦 石榴 番石榴=芭乐 枇杷 葡萄~巨峰:提子~红提,阳光玫瑰
草莓 蓝莓 树莓 桑葚 杨梅 杨桃 樱桃=车厘子 李子~脆李~蜂糖李~三华李 杏子=杏 西梅 西瓜 哈密瓜 甜瓜=香瓜=蜜瓜~羊角蜜
柿子~脆柿 枣=枣子:冬枣,红枣=大枣~灰枣~骏枣 山楂 无花果 甘蔗 人参果 雪莲果
番茄=西红柿:圣女果=小番茄 黄瓜 苦瓜 丝瓜 冬瓜 南瓜 茄子 辣椒~青椒~小米椒~小米辣 豆角 毛豆 秋葵 萝卜 胡萝卜 白菜 娃娃菜
生菜 菠菜 芹菜 韭菜 西兰花 莴笋 芦笋 竹笋=笋~冬笋~春笋 莲藕=藕 荸荠=马蹄 土豆=马铃薯=洋芋
红薯=地瓜=番薯=山芋=红苕~蜜薯~烟薯~板栗薯 紫薯 山药=淮山 芋头~香芋 玉米=苞米 洋葱 大葱 大蒜=蒜头=蒜 生姜=姜~老姜~小黄姜
蘑菇 香菇 木耳 银耳 羊肚菌 松茸 海带 紫菜 大米~香米~稻花香 小米~黄小米 糯米 黑米 糙米 面粉 面条=挂面 燕麦 黄豆=大豆 绿豆
红豆 黑豆 花生=花生米 菜籽油 茶油 香油=芝麻油 橄榄油 芝麻 核桃 板栗=栗子 瓜子 枸杞 莲子 柿饼 蜂蜜 陈皮
茶叶:绿茶~龙井~毛尖~碧螺春,红茶,白茶,普洱,乌龙茶~铁观音~大红袍 鸡蛋 鸭蛋:咸鸭蛋,皮蛋=松花蛋 猪肉 牛肉 羊肉 鸡肉 土鸡
牛排 排骨 香肠=腊肠 腊肉 虾=大虾 虾仁 小龙虾 螃蟹:大闸蟹,梭子蟹 生蚝 牛奶 酸奶 豆腐
"""


@dataclass(frozen=True, slots=True)
class Goods:
    kind: str  # 橙子
    variety: str  # 脐橙, or the kind again


def _vocabulary() -> tuple[dict[str, Goods], frozenset[str]]:
    words: dict[str, Goods] = {}
    narrower: set[str] = set()
    for entry in _GOODS.split():
        groups = re.split("[:,]", entry)
        for group in groups:
            spellings = re.split("[=~]", group)
            words |= dict.fromkeys(spellings, Goods(re.split("[=~]", groups[0])[0], spellings[0]))
            narrower.update(group.split("~")[1:])
    return words, frozenset(narrower)


GOODS, NARROWER_WORDS = _vocabulary()

# 苹果醋 is made of apples, and 苹果汁多 describes them.
_MADE_OF = (
    "果?(?:醋|干(?!净)|汁(?![多水足])|酱|酒|茶|脯)|油(?![桃润])|粉(?![糯面甜])[条丝]?|酥(?![脆甜])|皮(?![薄厚脆])|"
    "[片糕饼膏派挞]|蛋糕|布丁|冻干|罐头|树?苗|种子"
)
_MENTION = re.compile(f"({'|'.join(sorted(GOODS, key=len, reverse=True))})({_MADE_OF})?(味(?!道)|口味|色(?!泽)|器)?")
_DISOWNED = re.compile("(?:非|不是|胜|赛|赠|(?<![配直包])送).{0,2}$")  # 非冰糖橙, 送开果器
_NOT_FOOD = re.compile("手机|电脑|平板|耳机|充电|电视|笔记本|洗发|沐浴|面膜|玩具|T恤|衫|裙|裤|鞋|(?i:iphone|ipad)")


def goods_in(title: str) -> Goods | None:
    """The kind that a title mentions most, and its first variety. In 板栗南瓜, only the last word counts."""
    if _NOT_FOOD.search(title):
        return None
    mentions = [
        (found, _goods(found))
        for found in _MENTION.finditer(title)
        if not found[3] and not _DISOWNED.search(title[: found.start()])
    ]
    kinds_at = {found.start(): goods.kind for found, goods in mentions}
    heads = [goods for found, goods in mentions if kinds_at.get(found.end(), goods.kind) == goods.kind]
    if not heads:
        return None
    ((kind, _),) = Counter(goods.kind for goods in heads).most_common(1)
    return next((goods for _, goods in mentions if goods.kind == kind != goods.variety), Goods(kind, kind))


def _goods(mention: re.Match[str]) -> Goods:
    goods = GOODS[mention[1]]
    if not mention[2] or goods.kind == "茶叶":
        return goods
    return Goods(mention[1] + mention[2], mention[1] + mention[2])
