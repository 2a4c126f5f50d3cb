"""Chats in the manner of several apps. The buyer is on the left."""

from dataclasses import replace

from tests.intake.page_layouts.shops import finish
from tests.intake.pages import WIDTH, Canvas, Drawing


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
    return finish(c, "果园团购群(86)" if group else "王女士", [], turns)


def wechat_group(c, reviews):
    return wechat(c, reviews, group=True)


def bubble(c, text, edge, paper, *, mine=False, size=15, width=250, outline=None):
    """Drawn from `edge` rightwards, or leftwards if it is the merchant's."""
    rows = c.wrap(text, size, width)
    wide = max(c.measure(row, size) for row in rows) + 22
    left = edge - wide if mine else edge
    c.rect(left, c.y, wide, len(rows) * size * 1.4 + 18, paper, 8, outline)
    c.y += 9
    c.paragraph(left + 11, width, text, size, "#111111" if mine else c.ink, spacing=1.4)
    c.y += 9


def as_one_chat(reviews):
    """What a single buyer says in a chat that shows no times is one review."""
    said = [review.text for review in reviews if review.text][:4]
    return said, [replace(reviews[0], text="\n".join(said), follow_up="", day=None)]


def market_chat(c, reviews):
    """A second-hand market's chat: no avatars, the item at the top, and a notice between the bubbles."""
    c.rect(0, 0, WIDTH, 3000, "#111111" if c.dark else "#f7f7f7")
    c.picture(12, c.y, 48)
    c.write(70, c.y + 12, "¥39.90", 16, "#ff4400")
    c.write(70, c.y + 36, "自家果园的橙子，现摘现发，坏果包赔", 14, c.ink)
    c.y += 70
    said, whole = as_one_chat(reviews)
    for place, text in enumerate(said):
        bubble(c, text, 6, "#2c2c2c" if c.dark else "white")
        c.y += 20
        bubble(c, "好的，这边帮你看一下", 384, "#ffe60f", mine=True)
        c.write(384, c.y + 9, "已读", 11, c.faint, "rm")
        c.y += 30
        if place == 1:
            c.write(WIDTH / 2, c.y, "请勿脱离平台交易，谨防诈骗", 12, c.faint, "mm")
            c.y += 24
    c.chips(8, ["发货了吗", "能便宜点吗", "还有货吗"], c.paper, c.ink, 13)
    return finish(c, "山里的风", [], whole, prompt="想跟TA说点什么")


def web_chat(c, reviews):
    """A chat in a browser, beside a list of contacts. The first bubble's name is scrolled out of sight."""
    c = Canvas(dark=c.dark, pixels=1100, width=1100, height=900)
    for place, name in enumerate(("通知消息", "山里的风", "小李", "阿芳", "风轻云淡")):
        c.picture(14, 16 + 76 * place, 44, circle=True)
        c.write(70, 24 + 76 * place, name, 14, c.ink)
        c.write(70, 44 + 76 * place, "好的，明天给你发货，注意查收", 12, c.soft)
        c.write(70, 62 + 76 * place, f"06-1{place}", 10, c.faint)
    c.rect(300, 0, 0.5, 900, c.faint)
    c.y = 40
    said, whole = as_one_chat(reviews)
    for place, text in enumerate(said):
        c.picture(316, c.y, 36, circle=True)
        c.write(360, c.y + 8, "山里的风", 12, c.soft)
        c.y += 22
        bubble(c, text, 360, "#2c2c2c" if c.dark else "#f2f2f4", size=14, width=420)
        c.y += 28
        if place % 2:
            c.picture(1050, c.y, 36, circle=True)
            bubble(c, "不好意思，马上给你处理", 1040, "#ffe60f", mine=True, size=14)
            c.y += 28
    c.rect(301, 0, 800, 56, c.paper)
    c.write(316, 26, "山里的风", 16, c.ink)
    c.write(316, c.y + 30, "请输入消息，按Enter键发送", 14, c.faint)
    c.y += 80
    return Drawing(c.cropped(), whole, on_phone=False)


def voice_chat(c, reviews):
    """Voice messages with their transcripts, in another size and shade than the bubbles, and a quotation."""
    theirs, shade = ("#2c2c2c", "#202020") if c.dark else ("#ffffff", "#f9f9f9")
    c.rect(0, 0, WIDTH, 3000, "#111111" if c.dark else "#ededed")
    said, whole = as_one_chat(reviews)
    for place, text in enumerate(said):
        c.picture(12, c.y, 40)
        if place % 2:
            bubble(c, text, 62, theirs, size=17)
            c.y += 4
            c.boxed(62, 220, "山里果园：橙子收到了吗", 12, c.faint)
        else:
            bubble(c, ')) 6"      ', 62, theirs, size=17)
            c.y += 4
            bubble(c, text, 62, shade, size=14, width=244)
            c.y += 14
            c.picture(338, c.y, 40)
            bubble(c, '4" ((', 328, "#95ec69", mine=True, size=17)
            c.y += 4
            bubble(c, "实在不好意思，我让仓库那边今天重新给你发一箱过去。", 62, shade, size=14, width=244)
        c.y += 14
    return finish(c, "王女士", [], whole)


def support_widget(c, reviews):
    """A site's help window: outlined bubbles, the time beside each name, and the customer's details on the right."""
    c = Canvas(dark=c.dark, pixels=900, width=900, height=800)
    c.write(20, 24, "正在接待：山里的风", 15, c.ink)
    for place, text in enumerate(("客户信息", "累计消费 ¥268.00", "最近订单", "赣南脐橙5斤装，已签收")):
        c.write(690, 70 + 34 * place, text, 13, c.ink)
    c.rect(670, 0, 0.5, 800, c.faint)
    c.y = 64
    said, (whole,) = as_one_chat(reviews)
    for place, text in enumerate(said):
        c.write(20, c.y + 8, f"山里的风 {reviews[0].day} 10:2{place}:00", 12, c.faint)
        c.y += 22
        bubble(c, text, 20, c.paper, size=13, width=400, outline="#777777" if c.dark else "#d8d8d8")
        c.y += 14
        c.write(650, c.y + 8, f"小美 {reviews[0].day} 10:2{place}:30", 12, c.faint, "rm")
        c.y += 22
        bubble(c, "收到，我这边先登记一下", 650, "#d2e6ff", mine=True, size=13)
        c.y += 14
    c.y += 30
    return Drawing(c.cropped(), [replace(whole, day=reviews[0].day)], on_phone=False)


def market_orders(c, reviews):
    """A market's chat with an order's card on the buyer's side, and white bubbles on the seller's."""
    theirs = "#2c2c2c" if c.dark else "white"
    c.rect(0, 0, WIDTH, 3000, "#111111" if c.dark else "#f3f3f3")
    said, whole = as_one_chat(reviews)
    for place, text in enumerate(said):
        c.picture(10, c.y, 36, circle=True)
        bubble(c, text, 54, theirs, width=260)
        c.y += 16
        if place == 1:
            c.picture(10, c.y, 36, circle=True)
            c.rect(54, c.y, 240, 96, theirs, 8)
            c.write(66, c.y + 22, "我已付款，等待你发货", 15, c.ink)
            c.write(66, c.y + 46, "请包装好商品，并按地址发货", 12, c.faint)
            c.rect(212, c.y + 62, 70, 26, "#ffe60f", 13)
            c.write(247, c.y + 75, "去发货", 13, "#111111", "mm")
            c.y += 112
        if place % 2:
            c.picture(344, c.y, 36, circle=True)
            bubble(
                c, "这批果子是昨天早上刚摘的，路上可能闷着了，你拍个照片给我看看", 336, "white", mine=True, width=260
            )
            c.y += 16
    return finish(c, "山里的风", [], whole)


def wallpaper_chat(c, reviews):
    """No avatars, a picture behind the bubbles, and the time inside each."""
    for top in range(0, 1200, WIDTH):
        c.picture(0, top, WIDTH)
    c.rect(0, 0, WIDTH, 88, c.paper)
    said, whole = as_one_chat(reviews)
    for place, text in enumerate(said):
        rows = c.wrap(text, 16, 270)
        wide = max(60, *(c.measure(row, 16) for row in rows)) + 22
        c.rect(10, c.y, wide, len(rows) * 22.4 + 30, c.paper, 14)
        c.y += 7
        c.paragraph(21, 270, text, 16, c.ink, spacing=1.4)
        c.write(wide, c.y + 11, f"10:2{place}", 11, c.faint, "rm")
        c.y += 28
        if place % 2:
            bubble(c, "知道了，马上处理", 380, "#e1ffc7", mine=True, size=16)
            c.y += 6
    return finish(c, "王女士", [], whole)
