import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.cues import cues, grammar
from lexicons.rules import find_opinions, subject_of

SIGNS = {"praise": "+", "complaint": "-"}


@pytest.mark.parametrize(
    ("text", "opinions"),
    [
        ("物流挺快，可是烂了三个", ["+delivery 物流挺快", "-freshness 烂了三个"]),
        ("包装很严实但是个头太小", ["+packaging 包装很严实", "-appearance 个头太小"]),
        # The noun decides what the opinion word means.
        ("价格有点高", ["-price 价格有点高"]),
        ("甜度很高", ["+taste 甜度很高"]),
        ("箱子烂了", ["-packaging 箱子烂了"]),
        ("垃圾包装", ["-packaging 垃圾包装"]),
        ("快递员态度很差", ["-delivery 快递员态度很差"]),
        ("客服态度很差", ["-service 客服态度很差"]),
        # Negation.
        ("不是很甜", ["-taste 不是很甜"]),
        ("不是不新鲜", ["+freshness 不是不新鲜"]),
        ("没有一个坏果", ["+freshness 没有一个坏果"]),
        ("没看到发霉或磕碰", ["+freshness 没看到发霉", "+damage 没看到发霉或磕碰"]),
        ("快递从没让人失望", ["+delivery 快递从没让人失望"]),
        ("没什么水分", ["-taste 没什么水分"]),
        ("不如上次的甜", ["-taste 不如上次的甜"]),
        # Set phrases.
        ("等了整整八天", ["-delivery 等了整整八天"]),
        ("和图片完全不一样", ["-description 和图片完全不一样"]),
        ("再甜点就好了", ["-taste 再甜点就好了"]),
        # Only this purchase counts, and a bare verdict is no opinion.
        ("本来担心会烂", []),
        ("上次的发霉了，这次很新鲜", ["+freshness 很新鲜"]),
        ("希望好吃", []),
        ("差评，太失望了", []),
        ("花生和苦瓜都收到了", []),
        # 一般 complains only where the buyer is not content.
        ("味道一般，很失望", ["-taste 味道一般"]),
        ("味道一般，总体很满意", []),
        ("😡😡蘋果發霉了[發怒]", ["-freshness 蘋果發霉了"]),
        ("", []),
    ],
)
def test_opinions(text, opinions):
    assert [f"{SIGNS[o.polarity]}{o.attribute} {o.quote(text)}" for o in find_opinions(text)] == opinions


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(sorted(cues())) | st.sampled_from(sorted(set().union(*grammar().values(), "， 👍3")))))
def test_any_text_gives_one_quote_for_an_attribute_and_polarity(words):
    text = "".join(words)
    opinions = find_opinions(text)
    assert len({(opinion.attribute, opinion.polarity) for opinion in opinions}) == len(opinions)
    assert all(0 <= opinion.start < opinion.end <= len(text) for opinion in opinions)


@pytest.mark.parametrize(
    ("quote", "subject"),
    [
        ("苹果的果皮太厚", "果皮"),
        ("猕猴桃果肉发黑", "果肉"),
        ("冰袋都化了", "冰袋"),
        ("紙箱破了", "紙箱"),
        ("味道一般", None),
        ("比鸡蛋还小", None),
        ("烂了三个", None),
        ("", None),
    ],
)
def test_subject(quote, subject):
    assert subject_of(quote) == subject
