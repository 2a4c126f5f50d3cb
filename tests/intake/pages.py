"""Draws phone screenshots of reviews, and compares what was read with what was drawn."""

import math
import random
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import SequenceMatcher
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFilter, ImageFont
from pylopdf_fonts_zh_cn import sans_path

TODAY = date(2025, 6, 18)
WIDTH, SCREEN, TOP_BAR, BOTTOM_BAR = 390, 844, 88, 64  # in points

TEXTS = [
    "物流挺快，可是打开一看烂了三个，客服一直不理人。",
    "好吃",
    "第三次回购了，橙子皮薄汁多，家里老人小孩都爱吃，冰袋到手还没化，下次还来这家买。",
    "个头比鸡蛋还小，跟图片完全不一样",
    "一般般吧",
    "等了8天才到，箱子压扁了，里面的桃子全是磕碰，问了半天只肯赔5块钱，再也不来了！",
    "说是5斤装，称了一下连箱子才4斤2两。",
    "很新鲜 甜度刚好 包装也结实",
    "6月3日下的单，第二天一早就送到了，快递小哥还帮忙搬上楼。",
    "太酸了",
    "虾的个头很均匀，解冻以后没有腥味，白灼就很鲜甜。\n就是冰衣有点厚，化完少了差不多三分之一。",
    "商家回复很慢，少发了一盒到现在也没补",
    "价格比楼下超市便宜不少，味道也过得去，活动的时候买很划算。",
    "切开里面是黑心的，还吃出一条虫，恶心得我一天没吃下饭，希望平台好好查一查这家店，别再让别人上当。",
    "不推荐",
    "包装：泡沫箱加冰袋，很用心\n口感：脆甜，核很小",
    "芒果放了一个星期还是硬的，最后直接从里面坏掉了",
    "给妈妈买的，她说比菜市场的嫩，炖汤特别香。",
    "份量足价格实惠",
    "鸡蛋碎了两个，联系售后马上就退了钱，态度没得说。蛋黄颜色很深，煮出来挺香的，会考虑再买。",
    "没有想象中那么甜，水分倒是很足，榨汁还行",
    "草莓上面一层又大又红，下面全是小的，有的已经长毛了。",
    "发货快",
    "牛肉纹理漂亮，煎出来很嫩，就是送的酱料快过期了。",
]
FOLLOW_UPS = ["放了两天又坏了四个，只能扔掉。", "吃完了再来说一句，后面几个越放越甜，已经推荐给同事了。", "已经补发了"]
REPLIES = [
    "亲，非常抱歉给您带来不好的体验，我们已经反馈给仓库，请联系在线客服为您处理。",
    "感谢您的支持，期待再次光临！",
]
NICKNAMES = ["爱吃水果的猫", "风轻云淡", "小李", "Lucky星", "今天也要加油鸭", "匿名用户", "阿芳", "往事随风～"]
SPECS = ["5斤装 大果", "精选中果12枚", "净重2.5kg 礼盒装", "家庭实惠装"]


@dataclass(frozen=True)
class Review:
    text: str  # empty where the buyer wrote nothing
    day: date | None
    follow_up: str = ""
    reply: str = ""
    photos: int = 0
    name: str = NICKNAMES[0]
    spec: str = SPECS[0]
    province: str = "广东"
    order: str = "6912004417350021"


def some_reviews(count, seed):
    chance = random.Random(seed)
    reviews = [
        Review(
            text,
            TODAY - timedelta(days=2 + 3 * place),
            follow_up=chance.choice(FOLLOW_UPS) if chance.random() < 0.25 else "",
            reply=chance.choice(REPLIES) if chance.random() < 0.3 else "",
            photos=chance.choice([0, 0, 0, 2, 3]),
            name=NICKNAMES[(seed + place) % len(NICKNAMES)],
            spec=chance.choice(SPECS),
            province=("广东", "黑龙江", "上海")[place % 3],
            order=f"69120044{seed:04}{place:04}",
        )
        for place, text in enumerate(chance.sample(TEXTS, count))
    ]
    reviews.insert(count // 2, Review("", reviews[count // 2].day, name="大海"))
    return reviews


@cache
def _font(pixels):
    return ImageFont.truetype(sans_path(), pixels)


class Canvas:
    """A page that grows downwards. Lengths are in points."""

    def __init__(self, *, dark=False, pixels=1080, width=WIDTH, height=3000):
        self.dark, self.width, self.scale, self.y = dark, width, pixels / width, TOP_BAR + 8
        self.paper, self.box, self.ink, self.soft, self.faint = (
            ("#191919", "#2a2a2a", "#dcdcdc", "#a5a5a5", "#7c7c7c")
            if dark
            else ("#ffffff", "#f6f6f6", "#1a1a1a", "#666666", "#999999")
        )
        self.image = Image.new("RGB", (pixels, round(height * self.scale)), self.paper)
        self.pen = ImageDraw.Draw(self.image)

    def measure(self, text, size):
        return _font(round(size * self.scale)).getlength(text) / self.scale

    def write(self, x, y, text, size, fill, anchor="lm"):
        self.pen.text((x * self.scale, y * self.scale), text, fill, _font(round(size * self.scale)), anchor)
        return x + self.measure(text, size)

    def rect(self, x, y, width, height, fill, radius=0, outline=None):
        corners = [side * self.scale for side in (x, y, x + width, y + height)]
        self.pen.rounded_rectangle(corners, radius * self.scale, fill, outline)

    def hairline(self, x=0, width=None):
        self.rect(x, self.y, width or self.width - 2 * x, 0.4, "#3a3a3a" if self.dark else "#e4e4e4")

    def cropped(self):
        return self.image.crop((0, 0, self.image.width, round(self.y * self.scale)))

    def wrap(self, text, size, width):
        rows = []
        for paragraph in text.split("\n"):
            rows.append("")
            for character in paragraph:
                if self.measure(rows[-1] + character, size) > width:
                    carried = rows[-1][-1] if character in "，。！" else ""  # no row starts with punctuation
                    rows[-1:] = [rows[-1].removesuffix(carried), carried]
                rows[-1] += character
        return rows

    def paragraph(self, x, width, text, size, fill, *, lead="", lead_fill=None, spacing=1.5):
        for place, row in enumerate(self.wrap(lead + text, size, width)):
            middle, start = self.y + size * spacing / 2, x
            if lead and not place:
                start, row = self.write(x, middle, lead, size, lead_fill or fill), row.removeprefix(lead)
            self.write(start, middle, row, size, fill)
            self.y += size * spacing

    def boxed(self, x, width, text, size, fill):
        self.rect(x, self.y, width, len(self.wrap(text, size, width - 20)) * size * 1.5 + 16, self.box, 6)
        self.y += 8
        self.paragraph(x + 10, width - 20, text, size, fill)
        self.y += 16

    def chips(self, x, labels, paper, ink, size=12):
        for label in labels:
            self.rect(x, self.y, self.measure(label, size) + 20, size + 14, paper, 12)
            x = self.write(x + 10, self.y + size / 2 + 7, label, size, ink) + 18
        self.y += size + 22

    def stars(self, x, y, fill="#fa2c19"):
        for place in range(5):
            angles = ((step * math.pi / 5, 2.4 if step % 2 else 5.5) for step in range(10))
            points = [(x + 6 + place * 13 + r * math.sin(a), y - r * math.cos(a)) for a, r in angles]
            self.pen.polygon([(px * self.scale, py * self.scale) for px, py in points], fill)
        return x + 70

    def picture(self, x, y, side, label="", *, circle=False):
        pixels = round(side * self.scale)
        mask = Image.new("L", (pixels, pixels))
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, pixels, pixels), pixels / (2 if circle else 14), 255)
        self.image.paste(fruit(pixels, pixels, label, seed=x + y), (round(x * self.scale), round(y * self.scale)), mask)

    def photos(self, x, count, side=112):
        for place in range(count):
            self.picture(x + place * (side + 6), self.y + 6, side, ("产地直供", "", "净含量500g")[place])
        self.y += side + 12 if count else 0

    def icon(self, x, y):
        self.pen.ellipse([side * self.scale for side in (x, y - 6, x + 12, y + 6)], outline=self.soft, width=3)

    def buttons(self, y, labels, fill):
        for x, label in labels.items():
            self.icon(x, y)
            self.write(x + 17, y, label, 12, fill)

    def rule(self):
        self.rect(0, self.y + 8, WIDTH, 6, self.box)
        self.y += 26


def fruit(width, height, label="", seed=0):
    """Something like a photo, perhaps with a printed label."""
    chance = random.Random(seed)
    image = Image.new("RGB", (width, height), "#8a6a44")
    pen = ImageDraw.Draw(image)
    for _ in range(30):
        x, y, radius = chance.random() * width, chance.random() * height, width * chance.uniform(0.08, 0.2)
        colour = chance.randint(170, 250), chance.randint(50, 180), chance.randint(20, 70)
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
    image = image.filter(ImageFilter.GaussianBlur(width / 120))
    if label:
        pen, font, corner = ImageDraw.Draw(image), _font(round(width / 7.5)), (width / 12, height / 2)
        left, top, right, bottom = pen.textbbox(corner, label, font)
        pen.rectangle((left - width / 25, top - width / 25, right + width / 25, bottom + width / 25), "#f4f1e8")
        pen.text(corner, label, "#222222", font)
    return image


@dataclass(frozen=True)
class Drawing:
    """A whole page, with the bars that stay in place while it scrolls, and the reviews that can be read off it."""

    image: Image.Image
    reviews: list[Review]
    default_texts: int = 0
    details: tuple[str, ...] = ()  # the fields of a review that the page shows, beside its text and day
    on_phone: bool = True

    def screens(self, overlap=0.35):
        """What a person gets who scrolls and shoots: lines are cut wherever the bars happen to fall."""
        if not self.on_phone:
            yield self.image
            return
        width, height = self.image.size
        screen, top, bottom = (round(length * width / WIDTH) for length in (SCREEN, TOP_BAR, BOTTOM_BAR))
        last = max(0, height - screen)
        for offset in [*range(0, last, round((screen - top - bottom) * (1 - overlap))), last]:
            shot = self.image.crop((0, offset, width, min(height, offset + screen)))
            shot.paste(self.image.crop((0, 0, width, top)))
            shot.paste(self.image.crop((0, height - bottom, width, height)), (0, shot.height - bottom))
            yield shot


def screenshot_of(*texts, day=None, dark=False):
    """A small PNG of two or three reviews, each with a name, a specification and buttons, and dated if `day` is."""
    c = Canvas(dark=dark, pixels=640, height=300 * len(texts))
    c.y = 12
    for name, text in zip(NICKNAMES, texts, strict=False):
        c.picture(12, c.y, 32, circle=True)
        c.write(52, c.y + 7, name, 13, c.ink)
        c.write(52, c.y + 26, f"规格：{SPECS[0]}", 12, c.faint)
        c.write(378, c.y + 7, day.isoformat() if day else "", 12, c.faint, "rm")
        c.y += 42
        c.paragraph(12, 366, text, 15, c.ink)
        c.write(378, c.y + 10, "回复", 12, c.soft, "rm")
        c.y += 32
    return encoded(c.cropped())


def encoded(image, kind="PNG", **options):
    content = BytesIO()
    options.setdefault("compress_level", 1)
    image.save(content, kind, **options)
    return content.getvalue()


def compressed(image, width=590):
    """As a chat app passes on a picture that was not sent as a file."""
    smaller = image.resize((width, round(image.height * width / image.width)), Image.Resampling.LANCZOS)
    return encoded(smaller, "JPEG", quality=60)


def pair_up(drawn, drafts):
    """Each drawn review with the draft that says the same, then the reviews missed and the drafts invented."""
    pairs, missed, left_over = [], [], list(drafts)
    for review in drawn:
        alike = (d for d in left_over if _alike(d.text, review.text) and _alike(d.follow_up, review.follow_up))
        if draft := next(alike, None):
            pairs.append((review, draft))
            left_over.remove(draft)
        else:
            missed.append(review)
    return pairs, missed, left_over


def wrong_details(drawing, pairs):
    """Each detail that was read otherwise than drawn, as (name, drawn, read). One that is not shown must be empty."""
    for review, draft in pairs:
        read = {
            "spec": draft.facets.get("sku", ""),
            "province": draft.facets.get("province", ""),
            "order": draft.order or "",
            "reply": draft.seller_reply,
        }
        for name, value in read.items():
            drawn = getattr(review, name) if name in drawing.details else ""
            if not _alike(value, drawn):
                yield name, drawn, value


def _alike(read, drawn):
    """OCR may misread one character in twenty, and any punctuation, but nothing may be added or left out."""
    read, drawn = ("".join(filter(str.isalnum, text)) for text in (read, drawn))
    return len(read) == len(drawn) and SequenceMatcher(None, read, drawn).ratio() >= 0.95
