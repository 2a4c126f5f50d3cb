"""Finds a buyer's threat to go to the platform, the authorities or the press."""

import re

from lexicons.normalise import fold

_AUTHORITY = (
    "(?<![0-9])123(?:15|45)(?![0-9])|消协|消费者协会|消保委|工商局|工商部门|市场监[督管]|市监局|食药监|监管(?:部门|机构)"
    "|(?:打了?|向|找)315|315(?:投诉|热线|见)|工商投诉|黑猫投诉|法院见|法庭见|律师函|法律(?:途径|手段|程序)"
)
_STEP = "(?:投诉|举报|曝光|起诉|维权|报警|上报|告你)"
_THREAT = re.compile(
    rf"{_AUTHORITY}"
    rf"|(?:要|会|就|将|再|去|已经?|准备|打算|等着被?|只[能好有]|必须|一定|肯定|直接|马上|坚决|继续|保留|严重|强烈|想)[^，。！？,.!?\s]{{0,6}}?{_STEP}"
    rf"|^(?:我|媒体)?{_STEP}+了?$|{_STEP}(?:你|到|至|去|平台|商家|卖家|店家|这家)|(?:向|找|跟|到)[^，。！？,.!?\s]{{1,6}}{_STEP}"
    r"|(?:申请|要求?|找|请|让|叫|等)(?:平台|官方|小二|京东|淘宝|拼多多)(?:客服)?(?:来?介入|处理|评理)"
    r"|发到?(?:网上|抖音|小红书|微博)[^，。！？,.!?\s]{0,4}(?:曝光|让大家)|找(?:媒体|记者|律师|工商)"
)
# Said in the same clause, these make it no threat: 就不投诉了, 差点去举报, 投诉无门.
_NO_THREAT = re.compile(
    rf"(?:不|没|懒得|差点|本来|本想|无法|没法)(?:想|会|要|去|有|打算|准备|再|就|用|地方|法){{0,3}}{_STEP}|找不到|没找到"
    rf"|{_STEP}(?:无门|电话|入口|渠道)"
)
_CLAUSE = re.compile(r"[^，。！？；,.!?;\s]+")


def find_threat(text: str) -> str | None:
    """The clause in which the buyer says that they will go, or have gone, to the platform or the authorities."""
    clauses = (found for found in _CLAUSE.finditer(fold(text)) if _THREAT.search(found[0]))
    return next((text[found.start() : found.end()] for found in clauses if not _NO_THREAT.search(found[0])), None)
