import pytest

from bot.domain.products import Products

ORANGES = {"正宗赣南脐橙新鲜橙子当季水果整箱10斤", "江西橙子手剥甜橙5斤包邮非冰糖橙", "赣南脐橙", "脐橙礼盒 送开橙器"}
KIWIS = {"徐香猕猴桃 5斤", "陕西眉县奇异果绿心当季新鲜水果"}
APPLES = {"烟台红富士5斤脆甜", "洛川苹果汁多味甜 10斤", "苹果"}
SHOP = Products({*ORANGES, *KIWIS, *APPLES, "苹果醋", "板栗红薯新鲜地瓜9斤", "薄皮核桃500g"}, {})


def test_titles_group_into_short_names():
    assert SHOP.names == {"脐橙", "猕猴桃", "苹果", "苹果醋", "红薯", "核桃"}
    assert {SHOP.name(title) for title in ORANGES} == {"脐橙"}


@pytest.mark.parametrize(
    ("wanted", "titles"),
    [
        ("脐橙", ORANGES),
        ("橙子", ORANGES),
        ("奇异果", KIWIS),
        ("苹果", APPLES),
        ("苹果醋", {"苹果醋"}),
        ("红富士", {"烟台红富士5斤脆甜"}),
        ("绿心猕猴桃", {"陕西眉县奇异果绿心当季新鲜水果"}),
        ("徐香猕猴桃 5斤", {"徐香猕猴桃 5斤"}),
        ("血橙", set()),
        ("阿克苏苹果", set()),
    ],
)
def test_a_merchants_word_finds_its_titles(wanted, titles):
    assert SHOP.titles_of(wanted) == titles


def test_varieties_and_a_merchants_own_names_stay_apart():
    products = Products(
        ["赣南脐橙10斤", "爱媛38号果冻橙5斤", "烟台苹果", "洛川苹果", "正宗洛川苹果5斤", "红心猕猴桃"], {}
    )
    assert products.names == {"脐橙", "果冻橙", "烟台苹果", "洛川苹果", "红心猕猴桃"}
    assert len(products.titles_of("橙子")) == 2
    assert products.named_in("橙子很甜") is None
    assert products.named_in("这个橙子是我吃过最好的脐橙") == "脐橙"


def test_what_is_made_of_a_fruit_is_another_product():
    titles = ["橙皮", "赣南脐橙皮薄多汁5斤", "草莓蛋糕", "丹东草莓3斤", "泰国芒果干500g"]
    assert Products(titles, {}).names == {"橙皮", "脐橙", "草莓蛋糕", "草莓", "芒果干"}


def test_aliases_regroup_by_title_name_or_word():
    titles = [*ORANGES, *APPLES, "苹果醋", "金果5斤装"]
    products = Products(titles, {"脐橙礼盒 送开橙器": "礼盒", "苹果": "红苹果", "金果": "脐橙"})
    assert products.names == {"脐橙", "礼盒", "红苹果", "苹果醋"}
    assert products.titles_of("苹果") == products.titles_of("红苹果") == APPLES
    assert products.name("金果5斤装") == "脐橙"


def test_goods_outside_the_word_list():
    names = {
        "正宗云南鲜花饼玫瑰饼特产零食礼盒装10枚": "鲜花饼",
        "【现做现发】丽江鲜花饼 20枚": "鲜花饼",
        "东北野生榛蘑250g包邮": "榛蘑",
        "海飞丝 洗发水 去屑止痒 750ml": "海飞丝 洗发水",
        "小米14 Pro 5G手机 16GB+512GB 黑色": "小米14 Pro",
        "A款": "A款",
    }
    products = Products(names, {})
    assert {title: products.name(title) for title in names} == names


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("橙子很甜", "脐橙"),
        ("奇异果太硬，这猕猴桃放不熟", "猕猴桃"),
        ("苹果醋太酸", "苹果醋"),
        ("苹果比橙子好", None),
        ("橙色的箱子破了", None),
        ("不如樱桃", None),
    ],
)
def test_the_product_that_a_text_names(text, name):
    assert SHOP.named_in(text) == name
    assert Products([], {}).named_in(text) is None
