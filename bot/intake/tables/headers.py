"""What a column's header says that it holds."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache

from bot.domain.facets import Facet
from lexicons.normalise import normalise

_LONGEST_HEADER = 40


class Role(StrEnum):
    """What a column holds. The roles of facets are spelt as the facets are."""

    REVIEW = auto()
    FOLLOW_UP = auto()
    FOLLOW_UP_DATE = auto()
    REPLY = auto()  # the seller's
    DATE = auto()
    STARS = auto()
    ID = auto()
    NUMBER = auto()  # ours, in a workbook that we exported
    ORDER = auto()
    PRODUCT = auto()
    STORE = auto()
    SKU = auto()
    COURIER = auto()
    PROVINCE = auto()
    ORIGIN = auto()
    BATCH = auto()
    WAREHOUSE = auto()
    SUPPLIER = auto()
    MAYBE_REVIEW = auto()  # the review only where no column is called that
    MAYBE_PRODUCT = auto()  # the product only where none is called that, and its cells repeat
    BUYER = auto()  # names, accounts and phone numbers, which are never stored
    OTHER = auto()  # known to be none of these


@dataclass(frozen=True, slots=True)
class Heading:
    """What a header names."""

    role: Role
    rank: int  # among columns of one role, the lowest is the best


_REVIEW = "(?:评价|评论|点评|初评|首评|主评|评语)"
_WHOSE = "(?:买家|用户|顾客|客户|消费者|商品|产品|宝贝|订单|原始)?(?:的)?(?:初次|首次|第一次|主|文字)?"
_WORDS = "(?:内容|正文|文本|详情|文字|原文|心得|文案)"
_EN_REVIEW = (
    "(?:user|buyer|customer|product|first|main)?(?:comment|review|rate|feedback|evaluation|evaluate|eval|appraise)"
)
_EN_WORDS = "(?:content|text|txt|body|data|detail|info|message)s?"
_WHEN = "(?:时间|日期|时间戳|日期时间)"
_EN_WHEN = "(?:time|date|datetime|timestamp|at|on)"
_FOLLOW_UP = "(?:追评|追加|二次评|append|after|addition|followup|addcomment)"
_RECEIVER = "(?:(?:收货|收件|买家|用户|顾客|客户|配送)人?)"

# The first pattern that matches the whole header decides.
_HEADINGS = [
    (re.compile(pattern), Heading(role, rank))
    for rank, (role, pattern) in enumerate(
        [
            (
                Role.REPLY,
                f"(?:商家|商户|卖家|掌柜|客服|店家|店铺|官方)?(?:的)?(?:回复|回覆|答复|回应|解释|回评){_WORDS}?",
            ),
            (
                Role.REPLY,
                f"(?:sellers?|merchant|shop|poi|mall)?(?:reply|replies|response|explain)(?:list)?(?:{_EN_WORDS})?",
            ),
            (Role.OTHER, ".*(?:回复|回覆|答复|回应|解释|回评|reply|replies|response|explain|explanation|answer).*"),
            (
                Role.OTHER,
                "(?:商家|卖家|掌柜|客服|店家|seller|merchant|shop)(?:的)?(?:评[^分]|留言|备注|反馈|comment|note|remark).*",
            ),
            (Role.FOLLOW_UP, f"{_WHOSE}(?:追评|追加{_REVIEW}?|二次{_REVIEW}){_WORDS}?"),
            (
                Role.FOLLOW_UP,
                f"(?:append|after|add|additional|followup)(?:ed)?(?:{_EN_REVIEW}s?)?(?:list)?(?:{_EN_WORDS})?",
            ),
            (Role.FOLLOW_UP_DATE, f".*{_FOLLOW_UP}.*(?:{_WHEN}|time|date|created(?:at)?)"),
            (Role.OTHER, f".*{_FOLLOW_UP}.*"),
            (Role.REVIEW, f"{_WHOSE}(?:{_REVIEW}|反馈){_WORDS}[0-9]?|(?:{_EN_REVIEW}|rating){_EN_WORDS}"),
            (Role.REVIEW, f"{_WHOSE}{_REVIEW}[0-9]?|{_EN_REVIEW}s?|{_WORDS}|contents?|text|body"),
            (Role.ID, f"{_WHOSE}{_REVIEW}(?:id|编号|编码)|[a-z]{{0,2}}{_EN_REVIEW}id|cid|guid"),
            (Role.ID, "id"),
            (
                Role.ORDER,
                "(?:主|平台|原始|线上|关联|交易)?订单(?:号|编号|编码|号码|id)?|(?:原始|平台|交易)单号|order(?:id|no|sn|number)?|tid",
            ),
            (Role.ORDER, "子订单(?:号|编号|id)|suborder(?:id|no)"),
            (Role.DATE, f"{_WHOSE}{_REVIEW}(?:创建|发布|发表|提交)?{_WHEN}|{_EN_REVIEW}(?:created?)?{_EN_WHEN}"),
            (
                Role.DATE,
                f"(?:发布|发表|提交|留言|反馈|创建){_WHEN}|(?:creat|publish|post|pub|add|rate)[a-z]{{0,3}}{_EN_WHEN}",
            ),
            (Role.DATE, "日期|date|day|created|gmtcreate|ctime"),
            (Role.DATE, f"{_WHEN}|time|datetime|timestamp"),
            (
                Role.DATE,
                f"(?:购买|下单|订单|订单创建|成交|付款|支付|收货|签收){_WHEN}|(?:order|buy|purchase|reference){_EN_WHEN}",
            ),
            (
                Role.STARS,
                f"(?:商品|产品|宝贝|总体|综合|整体|总|用户|买家|顾客|订单)?{_REVIEW}?(?:星级|星数|评分|打分|得分|分数|评星|星)",
            ),
            (
                Role.STARS,
                f"(?:order|user)?(?:{_EN_REVIEW}|product|goods|overall|total)?(?:score|stars?|rating|starrating|rank)(?:level|num|value)?",
            ),
            (
                Role.STARS,
                "(?:描述|描述相符|商品描述|商品质量|商家|店铺|门店)(?:评分|星级|得分)|描述相符|评级|评价等级|满意度",
            ),
            (
                Role.STARS,
                "(?!物流|配送|快递|服务|会员|信用).{0,4}(?:星级|总分|总评)|.*(?:总体|综合|整体)评分|(?:desc|shop)(?:score|star)",
            ),
            (
                Role.PRODUCT,
                "(?:商品|产品|宝贝|货品|菜品)(?:名称|名字?|标题|全称|简称)|品名|书名|(?:product|goods?|item|sku|spu|auction|reference)(?:name|title)",
            ),
            (
                Role.PRODUCT,
                "(?:评价|评论|购买|订单|所属|选购|所购)?的?(?:商品|产品|宝贝|货品|菜品)(?:信息|名称)?|product|goods|item",
            ),
            (Role.PRODUCT, ".{0,2}型号|品种|(?:页面|网页|详情页?|链接)标题|pagetitle"),
            (
                Role.STORE,
                "(?:所属|评价|销售)?(?:店铺|门店|商家|商户|网店|商铺|商店|店家|卖家|餐厅|餐馆|饭店|酒店)(?:名称|名字?|标题)?|店名|"
                "(?:shop|store|seller|merchant|poi|mall|restaurant|hotel|business)(?:name|title)?",
            ),
            (
                Role.SKU,
                "(?:商品|产品|宝贝|购买|销售)?(?:规格|sku)(?:名称|信息|属性|型号|描述)?|(?:auction|goods|item|product)?(?:sku|specs?)(?:info|text)?",
            ),
            (Role.SKU, "(?:商品|产品|宝贝|销售)属性|颜色分类|套餐(?:类型)?|净含量|款式|(?:product)?size"),
            (
                Role.COURIER,
                "(?:发货)?(?:快递|物流|配送|承运)(?:公司|商|名称|方)(?:名称)?|快递|物流|(?:courier|carrier|express|logistics)(?:company|name)?",
            ),
            (Role.PROVINCE, f"{_RECEIVER}?(?:所在)?(?:省份?|省市区?县?)|(?:receiver|buyer)?(?:province|state)"),
            (
                Role.PROVINCE,
                f"{_RECEIVER}?(?:收货|详细|所在)?(?:地址|地区|区域|地|城市|市)(?:信息)?|(?:receiver|shipping)?(?:address|city)",
            ),
            (Role.PROVINCE, "(?:ip)?(?:归?属地|地址)|(?:user|ip)?(?:province|location|region)|iplabel"),
            (Role.ORIGIN, "(?:商品|原)?产地|产区|基地|果园|origin"),
            (Role.BATCH, "(?:生产|采摘|发货|商品)?(?:批次号?|批号)|(?:batch|lot)(?:no|number|id)?"),
            (Role.WAREHOUSE, "(?:发货)?(?:仓库|仓)(?:名称)?|warehouse(?:name)?"),
            (Role.SUPPLIER, "(?:供应|供货)[商方](?:名称)?|(?:supplier|vendor)(?:name)?"),
            (
                Role.MAYBE_REVIEW,
                f"{_WHOSE}(?:反馈|留言|意见|建议|心声|感受|体验|说|[好中差]评|投诉|问题|问题描述){_WORDS}?|message|sentence",
            ),
            (Role.MAYBE_REVIEW, f"{_REVIEW}(?:信息|描述)|[^很太不没]{{1,8}}{_REVIEW}内容|pinglun|pingjia"),
            (Role.MAYBE_PRODUCT, "标题|名称|title"),
            (
                Role.BUYER,
                ".{0,8}(?:昵称|姓名|用户名|会员名|账号|旺旺|电话|手机号?|号码|联系方式|[货件系价论买]人|微信号?|邮箱|身份证号?|(?:快递|物流|运)单号)|"
                "(?:用户|买家|顾客|客户|会员|作者)(?:名称?|名字|id|信息)?|名字|"
                "(?:user|buyer|customer|receiver|member)?(?:name|id)|[a-z]*(?:nick|nickname|user|author|buyer|phone|mobile|email)|tel",
            ),
            (
                Role.OTHER,
                ".{0,8}(?:名称|地址|地区|省份|城市|发货地|"
                "单号|编号|序号|规格|属性|颜色|尺码|标签|标题|图片|视频|链接|网址|等级|级别|类型|状态|来源|平台|备注|数|量|价格|金额|"
                "时间|日期|评分|得分|判断|表扬|情感)|"
                "[a-z]*(?:id|name|address|province|city|location|sku|spec|color|size|"
                "tags?|title|url|link|images?|level|type|status|count|time|date|label|sentiment|client|show|price)",
            ),
        ]
    )
]


def spelling(header: str) -> str:
    """One spelling of a header: "Review Text", "review_text" and "review-text（必填）" are the same."""
    text = normalise(header[:_LONGEST_HEADER]).text
    return re.sub(r"(?<=\w)\s*[(（][^)）]*[)）]|[\W_]", "", text)


@lru_cache(maxsize=4096)
def heading_of(header: str) -> Heading | None:
    if len(header) > _LONGEST_HEADER or re.search("[，。！!]", header):
        return None
    name = spelling(header)
    if re.search("[很太不没了]", name):  # "客服不回复" is a review
        return None
    return next((heading for pattern, heading in _HEADINGS if pattern.fullmatch(name)), None)


def is_facet(name: str) -> bool:
    """Whether what a column gives is a facet, built in or a shop's own, and not a field such as the date."""
    return name in frozenset(Facet) or (bool(name) and name not in frozenset(Role))


def may_give(header: str, facet: str) -> bool:
    """Whether a header allows its column to be stored as that facet. Of an address, only the province may be."""
    heading = heading_of(header)
    if re.search("地址|住址|街道|address", spelling(header)):
        return facet == Facet.PROVINCE
    return heading is None or heading.role is not Role.BUYER
