"""Pages of reviews in the manner of several apps. Each layout draws the reviews on a canvas `c`."""

from dataclasses import replace

from tests.intake.pages import BOTTOM_BAR, TODAY, WIDTH, Drawing


def _finish(c, title, buttons, reviews, prompt=""):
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
    return Drawing(image, written, len(reviews) - len(written))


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
    return _finish(c, "商品评价", ["加入购物车", "立即购买"], reviews)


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
    return _finish(c, "宝贝评价", ["加入购物车", "立即购买"], reviews)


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
    return _finish(c, "商品评价", ["单独购买", "发起拼单"], [replace(review, day=None) for review in reviews])


def wechat(c, reviews, *, group=False):
    """Each review is a buyer's turn, of a bubble a sentence. In a private chat the merchant answers every turn."""
    backdrop, theirs, ours = ("#111111", "#2c2c2c", "#3eb575") if c.dark else ("#ededed", "#ffffff", "#95ec69")
    c.rect(0, 0, WIDTH, c.image.height / c.scale, backdrop)

    def bubble(text, name=None):
        c.picture(12 if name else 338, c.y, 40)
        if name and group:
            c.write(64, c.y + 6, name, 12, c.faint)
            c.y += 18
        rows = c.wrap(text, 17, 244)
        width = max(c.measure(row, 17) for row in rows) + 24
        left = 62 if name else 328 - width
        c.rect(left, c.y, width, len(rows) * 23.8 + 17, theirs if name else ours, 5)
        c.y += 8
        c.paragraph(left + 12, 244, text, 17, c.ink if name else "#111111", spacing=1.4)
        c.y += 23

    turns = [replace(review, follow_up="") for review in reversed(reviews) if review.text]
    for place, review in enumerate(turns):
        c.write(WIDTH / 2, c.y + 12, f"{review.day.month}月{review.day.day}日 下午3:{10 + place}", 12, c.faint, "mm")
        c.y += 36
        for sentence in review.text.replace("。", "。\n").split("\n"):
            if sentence:
                bubble(sentence, review.name)
        if review.photos:
            c.picture(12, c.y, 40)
            c.picture(62, c.y, 120, "产地直供")
            c.y += 134
        if review.reply or not group:
            bubble(review.reply or "好的亲")
    return _finish(c, "果园团购群(86)" if group else "王女士", [], turns)


def wechat_group(c, reviews):
    return wechat(c, reviews, group=True)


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
    return _finish(c, "点菜   评价   商家", [], reviews)


def douyin(c, reviews):
    """Comments under a video: a pale name, the date below the text, and the seller's answer as another comment."""

    def comment(x, side, name, text, when, badge=""):
        c.picture(x, c.y, side, circle=True)
        x += side + 10
        end = c.write(x, c.y + 8, name, 13, c.faint)
        if badge:
            c.rect(end + 5, c.y, 30, 16, "#fe2c55", 3)
            c.write(end + 9, c.y + 8, badge, 11, "white")
        c.y += 20
        c.paragraph(x, 374 - x, text, 15, c.ink, spacing=1.4)
        c.write(c.write(x, c.y + 13, f"{when}·广东", 13, c.faint) + 14, c.y + 13, "回复", 13, c.soft)
        c.icon(304, c.y + 13)
        c.write(321, c.y + 13, "26", 13, c.soft)
        c.y += 36

    c.paragraph(16, 358, "赣南脐橙什么时候最甜", 14, "#164d8c", lead="大家都在搜：", lead_fill=c.soft)
    c.y += 16
    comments = [replace(review, follow_up="") for review in reviews if review.text]
    for review in comments:
        days = (TODAY - review.day).days
        when = f"{days}天前" if days < 7 else f"{review.day:%m-%d}"
        comment(16, 36, review.name, review.text, when)
        if review.reply:
            comment(62, 22, "老张家的果园", review.reply, when, "作者")
        elif review.photos:
            c.write(62, c.y + 4, f"—— 展开{review.photos}条回复", 13, c.soft)
            c.y += 24
        c.y += 8
    return _finish(c, "128条评论", [], comments, prompt="善语结善缘，恶言伤人心")


LAYOUTS = {layout.__name__: layout for layout in (jd, taobao, pinduoduo, wechat, wechat_group, meituan, douyin)}
