"""Lists of reviews in the manner of several apps. Each layout draws the reviews on a canvas `c`."""

from dataclasses import replace

from tests.intake.pages import BOTTOM_BAR, TODAY, WIDTH, Canvas, Drawing


def finish(c, title, buttons, reviews, prompt="", details=()):
    c.write(28, 24, "9:41", 15, c.ink)
    c.write(366, 24, "5G 86%", 12, c.ink, "rm")
    c.write(14, 66, "<", 20, c.ink)
    c.write(WIDTH / 2, 66, title, 17, c.ink, "mm")
    c.y += 10
    c.rect(0, c.y, WIDTH, BOTTOM_BAR, c.box)
    c.write(28, c.y + 24, prompt, 15, c.faint)
    if buttons:
        for place, label in enumerate(("店铺", "客服", "收藏")):
            c.icon(22 + place * 44, c.y + 18)
            c.write(28 + place * 44, c.y + 36, label, 10, c.soft, "mm")
    for place, label in enumerate(buttons):
        c.rect(156 + place * 114, c.y + 8, 108, 38, ("#ff9500", "#f2270c")[place], 19)
        c.write(210 + place * 114, c.y + 27, label, 15, "white", "mm")
    image = c.image.crop((0, 0, c.image.width, round((c.y + BOTTOM_BAR) * c.scale)))
    written = [review for review in reviews if review.text]
    return Drawing(image, written, len(reviews) - len(written), details)


def written_only(reviews):
    return [replace(review, follow_up="") for review in reviews if review.text]


def jd(c, reviews):
    c.write(16, c.y + 12, "买家评价 2万+", 15, c.ink)
    c.write(374, c.y + 12, "好评度 97%", 12, c.faint, "rm")
    c.y += 32
    c.chips(16, ["全部", "图/视频 900+", "追评 86", "差评 120"], c.box, c.ink)
    c.chips(16, ["新鲜多汁 321", "个头很大 88", "物流速度快 45"], c.box, c.ink)
    for review in reviews:
        c.rule()
        c.picture(16, c.y, 34, circle=True)
        end = c.write(58, c.y + 8, f"{review.name[0]}***{review.name[-1]}", 13, c.ink)
        c.rect(end + 6, c.y + 1, 34, 14, "#3b3628", 3)
        c.write(end + 10, c.y + 8, "PLUS", 10, "#ffe3a3")
        c.write(c.stars(58, c.y + 27), c.y + 27, f"已购 {review.spec}", 11, c.faint)
        c.write(374, c.y + 8, review.day.isoformat(), 12, c.faint, "rm")
        c.y += 44
        c.paragraph(16, 358, review.text or "此用户未填写评价内容", 14, c.ink)
        c.photos(16, review.photos)
        if review.follow_up:
            c.y += 8
            c.paragraph(16, 358, "购买2天后追评", 13, "#fa2c19")
            c.paragraph(16, 358, review.follow_up, 14, c.ink)
        c.y += 8
        if review.reply:
            c.boxed(16, 358, f"商家回复：{review.reply}", 13, c.soft)
        c.buttons(c.y + 10, {250: "回复", 316: "有用 3"}, c.soft)
        c.y += 22
    return finish(c, "商品评价", ["加入购物车", "立即购买"], reviews, details=("spec", "reply"))


def taobao(c, reviews):
    c.chips(12, ["全部", "有图(312)", "追评(40)", "口感很好(96)"], "#3a2a22" if c.dark else "#fff1eb", c.ink)
    c.paragraph(12, 366, "为你展示真实评价", 13, c.soft)
    for review in reviews:
        c.y += 20
        c.picture(12, c.y, 32, circle=True)
        c.write(52, c.y + 7, review.name, 14, c.ink)
        c.write(52, c.y + 26, f"{(TODAY - review.day).days}天前 | 食品口味：{review.spec}", 12, c.faint)
        c.y += 42
        c.paragraph(12, 366, review.text or "评价方未及时做出评价，系统默认好评！", 15, c.ink, spacing=1.4)
        c.photos(12, review.photos, 118)
        c.y += 6
        if review.follow_up:
            c.paragraph(12, 366, review.follow_up, 15, c.ink, lead="1天后追评：", lead_fill="#ff5000", spacing=1.4)
            c.y += 6
        if review.reply:
            c.paragraph(12, 366, review.reply, 14, c.soft, lead="掌柜回复：", spacing=1.4)
        c.write(12, c.y + 16, "浏览 128 次", 12, c.faint)
        c.buttons(c.y + 16, {252: "评论", 320: "点赞"}, c.ink)
        c.y += 30
    return finish(c, "宝贝评价", ["加入购物车", "立即购买"], reviews, details=("spec", "reply"))


def pinduoduo(c, reviews):
    """Shows no dates, and sets a nickname just like a review."""
    pink = "#3a2424" if c.dark else "#fdefee"
    c.chips(12, ["全部(1.2万)", "图/视频(860)", "回头客(233)"], pink, c.soft, 13)
    c.chips(12, ["味道很好(502)", "很新鲜(310)", "划算(77)"], pink, c.soft, 13)
    for place, review in enumerate(reviews):
        c.rule()
        c.picture(12, c.y, 28, circle=True)
        end = c.write(48, c.y + 14, review.name, 15, c.ink)
        if place % 3 == 1:
            c.write(end + 14, c.y + 14, "已拼2次", 12, "#e02e24")
        c.y += 34
        c.paragraph(12, 366, f"规格：{review.spec}", 13, c.faint)
        c.y += 4
        c.paragraph(12, 366, review.text or "该用户觉得商品很好，给出了5星好评", 15, c.ink)
        c.photos(12, review.photos)
        if review.follow_up:
            c.y += 8
            c.paragraph(12, 366, "用户3天后追加评价", 15, "#e02e24")
            c.paragraph(12, 366, review.follow_up, 15, c.ink)
        if review.reply:
            c.y += 8
            c.boxed(12, 366, f"商家回复：{review.reply}", 14, c.soft)
        c.write(378, c.y + 14, "赞    评论", 13, c.faint, "rm")
        c.y += 24
    return finish(
        c,
        "商品评价",
        ["单独购买", "发起拼单"],
        [replace(review, day=None) for review in reviews],
        details=("spec", "reply"),
    )


def meituan(c, reviews):
    """Scores at the top, the text indented under the name, and a verdict and dishes in a review's own colour."""
    c.write(20, c.y + 22, "4.8", 32, "#ff8000")
    c.write(76, c.y + 12, "商家评分", 12, c.ink)
    c.stars(74, c.y + 32, "#ff8000")
    for x, score, label in ((200, "4.8", "口味"), (256, "4.7", "包装"), (335, "98%", "配送满意度")):
        c.write(x, c.y + 8, label, 12, c.soft, "mm")
        c.write(x, c.y + 32, score, 20, c.ink, "mm")
    c.y += 60
    c.chips(12, ["全部", "最新", "好评 862", "差评 31", "有图 120"], c.box, c.ink)
    for place, review in enumerate(reviews):
        c.rule()
        c.picture(12, c.y, 40, circle=True)
        c.write(c.write(62, c.y + 9, review.name, 14, c.ink) + 8, c.y + 9, f"Lv{place + 1}", 10, "#ff8000")
        c.write(378, c.y + 9, f"{review.day:%Y.%m.%d}", 12, c.faint, "rm")
        end = c.write(62, c.y + 31, ("非常满意", "一般", "很差")[place % 3], 13, c.ink)
        c.write(c.stars(end + 6, c.y + 31, "#ff8000"), c.y + 31, "口味 5星 包装 4星", 11, c.faint)
        c.y += 46
        c.paragraph(62, 316, review.text or "该用户没有填写评价", 14, c.ink)
        c.photos(62, review.photos, 100)
        if place % 2:
            c.y += 4
            c.paragraph(62, 316, "推荐：鲜切哈密瓜，麒麟西瓜半个", 13, c.ink)
        if review.follow_up:
            c.y += 8
            c.paragraph(62, 316, review.follow_up, 14, c.ink, lead="[用户2天后追评] ", lead_fill="#ff8000")
        c.y += 8
        if review.reply:
            c.boxed(62, 316, f"商家回复（1天后）：{review.reply}", 12, c.soft)
        c.write(62, c.y + 8, "用户消费后评价", 11, c.faint)
        c.write(378, c.y + 8, "有用", 12, c.soft, "rm")
        c.y += 18
    return finish(c, "点菜   评价   商家", [], reviews, details=("reply",))


def douyin(c, reviews):
    """Comments under a video: a pale name, the date below the text, and the seller's answer as another comment."""

    def comment(x, side, name, text, when, place, badge=""):
        c.picture(x, c.y, side, circle=True)
        x += side + 10
        end = c.write(x, c.y + 8, name, 13, c.faint)
        if badge:
            c.rect(end + 5, c.y, 30, 16, "#fe2c55", 3)
            c.write(end + 9, c.y + 8, badge, 11, "white")
        c.y += 20
        c.paragraph(x, 374 - x, text, 15, c.ink, spacing=1.4)
        c.write(c.write(x, c.y + 13, f"{when}·{place}", 13, c.faint) + 14, c.y + 13, "回复", 13, c.soft)
        c.icon(304, c.y + 13)
        c.write(321, c.y + 13, "26", 13, c.soft)
        c.y += 36

    c.paragraph(16, 358, "赣南脐橙什么时候最甜", 14, "#164d8c", lead="大家都在搜：", lead_fill=c.soft)
    c.y += 16
    comments = written_only(reviews)
    for review in comments:
        days = (TODAY - review.day).days
        when = f"{days}天前" if days < 7 else f"{review.day:%m-%d}"
        comment(16, 36, review.name, review.text, when, review.province)
        if review.reply:
            comment(62, 22, "老张家的果园", review.reply, when, "江西", "作者")
        elif review.photos:
            c.write(62, c.y + 4, f"—— 展开{review.photos}条回复", 13, c.soft)
            c.y += 24
        c.y += 8
    return finish(c, "128条评论", [], comments, prompt="善语结善缘，恶言伤人心", details=("province", "reply"))


def takeaway_head(c):
    """A restaurant's banner and tabs."""
    c.rect(0, c.y, WIDTH, 112, "#4a4440")
    c.picture(20, c.y + 12, 60)
    c.write(94, c.y + 24, "山里果园（大学城店）", 16, "white")
    c.write(94, c.y + 50, "商家自配送/35分钟送达", 12, "white")
    c.write(12, c.y + 96, "本店水果每天清晨到货，现切现送，不满意随时退。", 11, "white")
    c.y += 112
    for x, tab, fill in ((65, "点菜", c.ink), (195, "评价", "#f01414"), (325, "商家", c.ink)):
        c.write(x, c.y + 20, tab, 14, fill, "mm")
    c.y += 40
    c.hairline()


def takeaway(c, reviews):
    """A panel of scores set like the reviews, tags under each, and nothing at all where a buyer wrote nothing."""
    takeaway_head(c)
    c.write(66, c.y + 32, "4.6", 24, "#ff9900", "mm")
    c.write(66, c.y + 62, "综合评分", 12, c.ink, "mm")
    for place, label in enumerate(("服务态度", "菜品评价", "送达时间")):
        y = c.y + 26 * (place + 1)
        c.stars(c.write(150, y, label, 12, c.ink) + 10, y, "#ff9900")
    c.y += 96
    c.rule()
    c.chips(18, ["全部 24", "满意 18", "不满意 6"], c.box, c.ink)
    c.rect(18, c.y + 4, 22, 22, c.faint, 11)
    c.write(48, c.y + 15, "只看有内容的评价", 12, c.soft)
    c.y += 40
    for place, review in enumerate(reviews):
        c.hairline(18)
        c.y += 18
        c.rect(18, c.y, 28, 28, "#7896be", 14)
        c.write(58, c.y + 6, review.name if place % 2 else "", 10, c.ink)
        c.write(372, c.y + 6, f"{review.day} 21:52", 10, c.faint, "rm")
        c.write(c.stars(58, c.y + 22, "#ff9900"), c.y + 22, "30分钟送达", 10, c.faint)
        c.y += 34
        c.paragraph(58, 314, review.text, 12, c.ink)
        x = 78
        for tag in ("鲜切哈密瓜", "麒麟西瓜半个切块")[: place % 3]:
            c.rect(x, c.y + 6, c.measure(tag, 10) + 12, 17, None, outline="#dddddd")
            x = c.write(x + 6, c.y + 14, tag, 10, c.faint) + 14
        c.y += 38
    return finish(c, "", [], written_only(reviews))


def dish(c, reviews):
    """A long description, then reviews that each start with an icon, under a date."""
    c.picture(0, c.y, WIDTH)
    c.y += WIDTH + 12
    c.paragraph(18, 354, "鲜切哈密瓜", 14, c.ink)
    c.paragraph(18, 354, "月售1132份  好评率96%", 10, c.faint)
    c.paragraph(18, 354, "¥12.8", 14, "#f01414")
    c.rule()
    c.paragraph(18, 354, "商品介绍", 14, c.ink)
    c.paragraph(
        18, 354, "选用新疆西州蜜，现点现切，果肉脆甜多汁。冷藏后口感更好，建议两小时内吃完。", 12, c.ink, spacing=2
    )
    c.rule()
    c.paragraph(18, 354, "商品评价", 14, c.ink, spacing=2.4)
    written = written_only(reviews)
    for review in written:
        c.y += 14
        c.write(18, c.y + 6, f"{review.day} 12:34", 10, c.faint)
        c.write(354, c.y + 6, review.name, 10, c.faint, "rm")
        c.picture(360, c.y, 12, circle=True)
        c.y += 18
        c.rect(18, c.y + 4, 11, 11, "#00a0dc", 3)
        c.paragraph(18, 354, f"\u3000 {review.text}", 12, c.ink)
        c.y += 14
        c.hairline(18)
    return finish(c, "", ["加入购物车"], written)


def back_office(c, reviews):
    """A seller's table of reviews on a desktop, with the order above each row."""
    c = Canvas(dark=c.dark, pixels=1280, width=1280, height=1500)
    for place, item in enumerate(("订单管理", "评价管理", "售后工作台", "商品列表", "数据中心")):
        c.write(24, 40 + 44 * place, item, 14, c.ink)
    c.y = 20
    c.paragraph(180, 900, "评价管理", 18, c.ink)
    c.paragraph(180, 900, "及时回复买家的评价，有助于提升店铺的体验分。", 14, c.ink, spacing=3)
    for x, header in ((190, "评价内容"), (760, "商品信息"), (1020, "评价时间"), (1190, "操作")):
        c.write(x, c.y + 16, header, 14, c.ink)
    c.y += 40
    for review in reviews:
        c.rect(180, c.y, 1080, 32, c.box)
        c.write(190, c.y + 16, f"订单编号：{review.order}", 12, c.soft)
        c.y += 42
        top = c.y
        c.picture(700, top, 48)
        c.write(760, top + 10, "赣南脐橙当季新鲜水果", 14, c.ink)
        c.write(760, top + 34, f"规格：{review.spec}", 12, c.faint)
        c.write(1020, top + 10, f"{review.day} 10:02:11", 14, c.ink)
        c.write(1190, top + 10, "回复", 14, "#1966ff")
        c.paragraph(190, 470, review.text or "该用户未填写评价内容", 14, c.ink)
        if review.reply:
            c.y += 6
            c.paragraph(190, 470, f"商家回复：{review.reply}", 12, c.faint)
        c.y = max(c.y, top + 48) + 16
    written = written_only(reviews)
    return Drawing(c.cropped(), written, len(reviews) - len(written), ("spec", "order", "reply"), on_phone=False)


def desktop_shop(c, reviews):
    """A shop's site: the buyer in a column on the left, and the specification and the date under the photos."""
    c = Canvas(dark=c.dark, pixels=1000, width=1000, height=1800)
    for x, tab in ((30, "商品介绍"), (140, "规格与包装"), (260, "售后保障"), (370, "商品评价(2万+)")):
        c.write(x, 20, tab, 14, c.ink)
    c.write(40, 70, "好评度", 12, c.soft)
    c.write(40, 104, "97%", 36, "#e4393c")
    c.y = 70
    c.chips(180, ["新鲜味美(321)", "个头够大(88)", "物流很快(45)"], c.box, c.ink)
    c.y = 150
    for review in written_only(reviews):
        c.picture(20, c.y, 25, circle=True)
        c.write(52, c.y + 12, f"{review.name[0]}***{review.name[-1]}", 12, c.soft)
        c.write(20, c.y + 40, "PLUS会员", 12, "#b28a3c")
        c.stars(170, c.y + 10)
        c.y += 28
        c.paragraph(170, 800, review.text, 14, c.ink, spacing=1.8)
        c.photos(170, review.photos, 48)
        c.write(170, c.y + 18, review.spec, 12, c.faint)
        c.write(320, c.y + 18, f"{review.day} 09:15", 12, c.faint)
        c.write(450, c.y + 18, f"来自{review.province}", 12, c.faint)
        c.buttons(c.y + 18, {820: "举报", 880: "12", 930: "0"}, c.faint)
        c.y += 44
        c.hairline(10)
        c.y += 16
    return Drawing(c.cropped(), written_only(reviews), details=("province",), on_phone=False)


def signed_below(c, reviews):
    """No avatars: each text comes first, and is signed below with a masked name and a date."""
    c.paragraph(12, 366, "大家怎么说", 14, c.ink, spacing=2.4)
    c.chips(12, ["全部", "追加(12)", "有图(30)"], c.box, c.ink)
    for review in written_only(reviews):
        c.y += 14
        c.paragraph(12, 366, review.text, 14, c.ink)
        c.photos(12, review.photos, 76)
        end = c.write(12, c.y + 14, f"{review.name[0]}***{review.name[-1]}", 12, c.faint)
        c.write(
            c.write(end + 14, c.y + 14, f"{review.day}", 12, c.faint) + 14, c.y + 14, f"规格:{review.spec}", 12, c.faint
        )
        c.y += 36
        c.hairline(12)
    return finish(c, "评价", [], written_only(reviews), details=("spec",))


def cards(c, reviews):
    """Each review on a card of its own, with the stars under a label and a dated follow-up."""
    c.rect(0, 0, WIDTH, 3000, "#000000" if c.dark else "#f2f2f2")
    c.paragraph(14, 360, "本店近30天共收到128条评价，好评率96%", 13, c.ink, spacing=2.4)
    written = [review for review in reviews if review.text]
    for review in written:
        rows = len(c.wrap(review.text, 15, 296)) + len(c.wrap(review.follow_up, 15, 296)) * bool(review.follow_up)
        c.rect(10, c.y, 370, 100 + rows * 22.5 + 30 * bool(review.follow_up), c.paper, 10)
        c.y += 14
        c.picture(22, c.y, 36, circle=True)
        c.write(70, c.y + 8, review.name, 15, c.ink)
        c.write(368, c.y + 8, f"{review.day:%Y年%m月%d日}", 12, c.faint, "rm")
        c.stars(c.write(70, c.y + 32, "评分", 12, c.soft) + 6, c.y + 32, "#ffb000")
        c.y += 48
        c.paragraph(70, 296, review.text, 15, c.ink)
        if review.follow_up:
            c.write(70, c.y + 17, "追评", 13, "#ff6000")
            c.write(110, c.y + 17, f"{TODAY}", 12, c.faint)
            c.y += 30
            c.paragraph(70, 296, review.follow_up, 15, c.ink)
        c.write(70, c.y + 18, f"IP属地：{review.province}", 11, c.faint)
        c.y += 48
    return finish(c, "用户评价", [], written, details=("province",))


def product_page(c, reviews):
    """A product's own page, which shows two short reviews among its offers, questions and shop."""
    c.paragraph(12, 366, "¥29.9", 24, "#ff5000")
    c.paragraph(12, 366, "正宗赣南脐橙新鲜橙子当季水果整箱包邮，果园现摘，坏果包赔", 15, c.ink)
    for label, value in (("已选", "5斤装 大果，1件"), ("发货", "江西赣州，快递免运费"), ("保障", "坏单包退，极速退款")):
        c.write(c.write(12, c.y + 20, label, 13, c.faint) + 16, c.y + 20, value, 13, c.ink)
        c.y += 34
    c.rule()
    c.write(12, c.y + 6, "宝贝评价(2000+)", 15, c.ink)
    c.write(378, c.y + 6, "查看全部", 12, "#ff5000", "rm")
    c.y += 28
    shown = sorted(written_only(reviews), key=lambda review: len(review.text))[:2]
    for review in shown:
        c.picture(12, c.y, 28, circle=True)
        c.write(48, c.y + 6, review.name, 12, c.ink)
        c.write(48, c.y + 22, f"{(TODAY - review.day).days}天前", 10, c.faint)
        c.y += 36
        c.paragraph(12, 366, review.text, 13, c.ink)
        c.y += 14
    c.rule()
    c.paragraph(12, 366, "问大家(36)", 15, c.ink)
    c.paragraph(12, 366, "这个橙子酸不酸，孕妇可以吃吗？", 13, c.ink, spacing=2.2)
    c.rule()
    c.picture(12, c.y, 48)
    c.write(70, c.y + 12, "山里果园", 15, c.ink)
    c.stars(70, c.y + 36)
    c.y += 58
    c.paragraph(12, 366, "十年老店，只卖自家种的果子。", 13, c.ink)
    return finish(c, "", ["加入购物车", "立即购买"], shown)
