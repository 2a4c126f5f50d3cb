"""Pages that a merchant may send by mistake. They have much that looks like a review, and none."""

from tests.intake.page_layouts.shops import finish, takeaway_head


def menu(c, _):
    """A restaurant's dishes: pictures, titles and descriptions, and no review."""
    takeaway_head(c)
    for place, title in enumerate(("鲜切哈密瓜", "麒麟西瓜半个，现切现送", "酸奶水果捞", "芒果拼草莓")):
        c.write(12, c.y + 40, ("热销榜", "单人套餐", "当季鲜果", "饮品")[place], 12, c.ink)
        c.picture(98, c.y + 18, 57)
        c.write(166, c.y + 26, title, 14, c.ink)
        c.write(166, c.y + 46, "果肉脆甜多汁，冷藏后口感更好。", 12, c.soft)
        c.write(166, c.y + 64, "月售229份 好评率100%", 10, c.faint)
        c.write(166, c.y + 86, "¥12.8", 14, "#f01414")
        c.y += 104
    return finish(c, "", ["去结算"], [])


def shop_profile(c, _):
    """A shop's scores, notice and offers, and no review."""
    takeaway_head(c)
    c.y += 14
    c.paragraph(18, 354, "山里果园（大学城店）", 14, c.ink)
    c.write(c.stars(18, c.y + 10, "#ff9900"), c.y + 10, "(661) 月售690单", 10, c.soft)
    c.y += 30
    for x, label in ((65, "起送价"), (195, "商家配送"), (325, "平均配送时间")):
        c.write(x, c.y + 14, label, 12, c.ink, "mm")
    c.y += 30
    c.rule()
    c.paragraph(18, 354, "公告与活动", 14, c.ink)
    c.paragraph(18, 354, "本店水果每天清晨到货，现切现送。如有不满意，请联系我们，随时退换。", 12, c.ink, spacing=2)
    for offer in ("在线支付满28减5", "该商家支持发票，请下单写好发票抬头", "已加入保障计划，食品安全有保障"):
        c.hairline(18)
        c.rect(24, c.y + 14, 18, 18, "#f07373", 2)
        c.write(50, c.y + 23, offer, 12, c.ink)
        c.y += 46
    return finish(c, "", [], [])


def inbox(c, reviews):
    """A list of chats, with avatars, dates and the start of each last message. None is a review."""
    for review in reviews:
        c.picture(14, c.y + 10, 48)
        c.write(74, c.y + 22, review.name, 17, c.ink)
        c.write(376, c.y + 20, f"{review.day.month}月{review.day.day}日", 12, c.faint, "rm")
        c.write(74, c.y + 47, review.text[:14].replace("\n", " "), 14, c.faint)
        c.y += 70
        c.hairline(74, 316)
    return finish(c, "消息", [], [])


def orders(c, reviews):
    """A list of orders, each with a shop, a date, a product and a parcel's progress."""
    for review in reviews[:4]:
        c.rule()
        c.picture(12, c.y, 24, circle=True)
        c.write(44, c.y + 12, "山里果园", 14, c.ink)
        c.write(378, c.y + 12, "交易成功", 13, "#ff5000", "rm")
        c.picture(12, c.y + 36, 84)
        c.write(106, c.y + 46, "正宗赣南脐橙新鲜橙子，现摘现发", 14, c.ink)
        c.write(378, c.y + 46, "¥29.9", 14, c.ink, "rm")
        c.write(106, c.y + 70, f"规格：{review.spec}", 12, c.faint)
        c.y += 128
        c.paragraph(12, 366, f"下单时间：{review.day} 10:02", 12, c.faint)
        c.chips(200, ["查看物流", "再买一单"], c.box, c.ink)
    return finish(c, "我的订单", [], [])


def tracking(c, reviews):
    """A parcel's journey: a sentence under each date."""
    c.paragraph(16, 358, "中通快递 78912345678901", 14, c.ink, spacing=3)
    steps = "您的快件已签收，感谢使用中通快递。", "快件已到达广州转运中心，正发往天河区。", "快件已从赣州发出。"
    for review, step in zip(reviews, steps, strict=False):
        c.icon(18, c.y + 10)
        c.paragraph(44, 330, f"{review.day} 08:30", 12, c.faint)
        c.paragraph(44, 330, step, 14, c.ink)
        c.y += 22
    return finish(c, "物流详情", [], [])


def no_ratings_yet(c, _):
    """A ratings page whose list is empty."""
    takeaway_head(c)
    c.write(66, c.y + 32, "4.6", 24, "#ff9900", "mm")
    c.write(66, c.y + 62, "商家评分", 12, c.ink, "mm")
    for place, label in enumerate(("口味", "包装")):
        c.stars(c.write(150, c.y + 30 * (place + 1), label, 12, c.ink) + 10, c.y + 30 * (place + 1), "#ff9900")
    c.y += 90
    c.rule()
    c.chips(18, ["全部", "有图", "点评"], c.box, c.ink)
    c.write(195, c.y + 120, "还没有人写过，快来抢沙发吧！", 14, c.soft, "mm")
    c.y += 300
    return finish(c, "", [], [])
