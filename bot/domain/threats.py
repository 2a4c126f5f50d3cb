"""Finds a buyer's threat to go to the platform, the authorities or the press. benchmarks/threats.py measures it."""

import re

from lexicons.normalise import fold

_CLAUSE = re.compile(r"[^，。！？；,.!?;\s]+")
_PLATFORM = "(?:平台|官方|小二|京东|淘宝|天猫|拼多多|抖音)"
_SOCIAL_MEDIA = "(?:网上|抖音|快手|小红书|微博|朋友圈|群里)"
# A review that complains seldom has these words for any other reason.
_PLAIN = (
    "投诉|举报|起诉|维权|申诉|仲裁|报案|打官司|(?<![广警忠转预报])告(?:你|商家|卖家|店家)"
    "|(?<![0-9])123(?:15|45)(?![0-9])|消协|消费者(?:协会|热线)|消保委|工商[局所部]|市场监[督管]|市监局|食药[监局]"
    "|(?:监管|有关|相关|卫生)(?:部门|机构)|法[院庭]见|律师函|法律(?:途径|手段|程序|责任)"
)
# These also have everyday meanings, such as a photo's exposure or a lawyer in the family.
_AMBIGUOUS = "(?:曝光|报警|上报)"
_HELPER = "(?:(?<![0-9])315(?![0-9])|工商(?!银行)|黑猫|法院|律师|(?<!多)媒体|记者|电视台|派出所|警察)"
_INTENT = "(?:要|会|就|将|再|去|已经?|准备|打算|等着|只[能好有]|必须|一定|肯定|直接|马上|坚决|想)"
_THREAT = re.compile(
    rf"{_PLAIN}|{_INTENT}.{{0,6}}{_AMBIGUOUS}|^(?:我|媒体)?{_AMBIGUOUS}+了?$|{_AMBIGUOUS}(?:你|到|商家|卖家|店家|这家)"
    rf"|(?:[找向打去叫请让]|联系|咨询|交给|反映[给到])[了过]?(?:相关)?{_HELPER}|{_HELPER}(?:热线|上?见)"
    rf"|{_PLATFORM}(?:客服)?来?介入|(?:申请|要求?|[找请让叫等]){_PLATFORM}(?:客服)?来?(?:处理|评理|解决)"
    rf"|(?:只[能好有]|不然|否则|就去?|(?<!需)要去?)找{_PLATFORM}|[向跟]{_PLATFORM}.{{0,2}}反[映应]"
    rf"|(?:就|会|要|准备|打算).{{0,6}}[发挂]到?{_SOCIAL_MEDIA}|发到?{_SOCIAL_MEDIA}.{{0,4}}(?:曝光|让大家)"
)
_STEP = f"(?:{_PLAIN}|{_AMBIGUOUS}|{_PLATFORM}?介入)"
# Said in the same clause, these make it no threat: 就不投诉了, 差点去举报, 投诉无门, 那么多人投诉.
_NO_THREAT = re.compile(
    rf"(?:不|没|无|别|懒得|差点|本来|本想)(?:[想会要去有再就用法处从能是来]|打算|准备|地方|办法|可以|至于|什么){{0,3}}{_STEP}"
    rf"|找不到|没找到|要不是|(?:有人|别人|[这那]么多|顾客的|希望|建议).{{0,4}}{_STEP}"
    rf"|{_STEP}(?:无门|入口|渠道|的地方)|(?<![打了])投诉电话|撤[销回诉]"
)


def find_threat(text: str) -> str | None:
    """The clause in which the buyer says that they will go, or have gone, to the platform or the authorities."""
    clauses = (found for found in _CLAUSE.finditer(fold(text)) if _THREAT.search(found[0]))
    return next((text[found.start() : found.end()] for found in clauses if not _NO_THREAT.search(found[0])), None)
