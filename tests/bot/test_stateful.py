"""Two members of each of two shops do all that changes a count, against a plain model of the rules."""

import copy
import random
from dataclasses import dataclass, field

import pytest

from bot.actions.restoring import restore
from bot.ledger import backups
from tests.bot.stepped import SteppedBot, judge
from tests.harness import csv_of

PEOPLE = {"alice": 1, "bob": 1, "carol": 2, "dave": 2}
OWNERS = ("alice", "carol")
TEXTS = ("好吃", "烂了", "没有虫")
ORDERS = {f"69120000000{place}": TEXTS[place % 3] for place in range(7)}  # equal words on one day, in both shops
FOLLOW_UP = "有虫"


@dataclass
class Review:
    text: str
    order: str | None = None
    sources: list = field(default_factory=list)  # (batch, person, whether it held the follow-up)
    copies: list = field(default_factory=list)  # the same, from members who may not change the review
    corrected: bool | None = None  # whether whoever corrected it last had seen the follow-up
    handled: set = field(default_factory=set)  # the same, of all who handled it

    @property
    def followed(self):
        return any(source[2] for source in self.sources)

    @property
    def is_handled(self):
        return any(saw >= self.followed for saw in self.handled)

    def expected(self):
        text = f"{self.text}\n{FOLLOW_UP}".strip() if self.followed else self.text
        is_corrected = self.corrected is not None and self.corrected >= self.followed
        return text, "neutral" if is_corrected else judge(text).sentiment, is_corrected, self.is_handled


@dataclass
class Shop:
    reviews: dict = field(default_factory=dict)
    last_number: int = 0
    forgotten_orders: set = field(default_factory=set)
    forgotten_numbers: set = field(default_factory=set)

    def add(self, review):
        self.last_number += 1
        self.reviews[self.last_number] = review
        return review

    def forget(self, number):
        self.forgotten_numbers.add(number)
        if number in self.reviews:
            self.forgotten_orders.add(self.reviews.pop(number).order)

    def last_batch(self, person):
        return max(
            (batch for r in self.reviews.values() for batch, who, _ in r.sources + r.copies if who == person),
            default=None,
        )


class Play:
    def __init__(self, folder, seed):
        self.folder, self.draw, self.bot = folder, random.Random(seed), SteppedBot(folder / "home")
        for person, shop_id in PEOPLE.items():
            self.bot.join(person, None if person in OWNERS else shop_id)
        self.shops, self.files, self.messages, self.backup = {1: Shop(), 2: Shop()}, [], {}, None

    def step(self, number):
        self.now, self.person = number, self.draw.choice(list(PEOPLE))
        self.shop = self.shops[PEOPLE[self.person]]
        moves = (self.type, self.export, self.resend, self.edit, self.follow_up, self.correct, self.handle, self.undo)
        move = self.draw.choice([*moves, *moves, self.forget, self.back_up, self.restore])
        move()
        for shop_id, shop in self.shops.items():
            stored = self.bot.stored(shop_id)
            found = {r.number: (r.text, r.verdict.sentiment, r.correction is not None, r.handled) for r in stored}
            assert found == {key: review.expected() for key, review in shop.reviews.items()}, (number, move.__name__)

    def say(self, text, **options):
        self.bot.unread(self.person)
        answer = self.bot.say(self.person, text, **options)
        assert answer, f"{text} got no answer"
        return answer

    def type(self):
        text = self.draw.choice(TEXTS)
        assert f"#{self.shop.last_number + 1}" in self.say(text)
        self.shop.add(Review(text, sources=[(self.now, self.person, False)]))
        self.messages[self.person] = self.bot.last_id, self.shop.last_number

    def export(self):
        self.files.append([(order, self.draw.random() < 0.25) for order in self.draw.sample(list(ORDERS), 3)])
        self.send(self.files[-1])

    def resend(self):
        if self.files:
            self.send(self.draw.sample(self.draw.choice(self.files), 3))

    def send(self, rows):
        cells = [(order, "2026-03-01", ORDERS[order], FOLLOW_UP * followed) for order, followed in rows]
        assert "读到 3 条" in self.say("", file=csv_of(("订单号", "评价时间", "评价内容", "追评"), *cells))
        for order, followed in rows:
            if order not in self.shop.forgotten_orders:
                review = next((r for r in self.shop.reviews.values() if r.order == order), None)
                review = review or self.shop.add(Review(ORDERS[order], order))
                is_holder = not review.sources or self.person in (*OWNERS, min(review.sources)[1])
                is_same = any(source[2] == followed for source in review.sources)
                (review.sources if is_holder or is_same else review.copies).append((self.now, self.person, followed))

    def edit(self):
        message_id, number = self.messages.get(self.person, (None, None))
        if (review := self.shop.reviews.get(number)) and review.text:
            review.text = self.draw.choice([text for text in (*TEXTS, "好吃。") if text != review.text])
            assert f"#{number}" in self.say(review.text, edit_of=message_id)
            review.sources = [(self.now, self.person, False), *(source for source in review.sources if source[2])]

    def follow_up(self):
        last = self.shop.last_batch(self.person)
        for number, review in self.shop.reviews.items():
            if not review.order and not review.followed and review.sources[0][0] == last:
                assert f"#{number}" in self.say(f"追评：{FOLLOW_UP}")
                review.sources.append((self.now, self.person, True))

    def pick(self):
        """A number, and its review if the person may change it."""
        number = self.draw.randint(1, self.shop.last_number + 1)
        review = self.shop.reviews.get(number)
        return number, review if review and self.person in (*OWNERS, min(review.sources)[1]) else None

    def correct(self):
        number, review = self.pick()
        assert ("已改判" in self.say(f"/fix {number} 中评")) == bool(review)
        if review:
            review.corrected = review.followed

    def handle(self):
        number, review = self.pick()
        self.say(f"/done {number}")
        if review and not review.is_handled:
            review.handled.add(review.followed)

    def undo(self):
        last = self.shop.last_batch(self.person)
        if "确认" in self.say("/undo confirm"):  # a bare /undo would take back the last change instead
            self.say("/undo confirm")
        for number, review in list(self.shop.reviews.items()):
            review.sources = [source for source in review.sources if source[0] != last]
            review.copies = [source for source in review.copies if source[0] != last]
            if review.copies and (not review.sources or min(review.sources)[1] not in OWNERS):
                review.sources, review.copies = review.sources + review.copies, []
            if not review.sources:
                del self.shop.reviews[number]
            elif not review.order and all(source[2] for source in review.sources):
                review.text = ""  # only the follow-up, which came alone, is left

    def forget(self):
        number, review = self.pick()
        self.say(f"/forget {number}")
        if review and self.person in OWNERS:
            self.shop.forget(number)

    def back_up(self):
        backups.back_up(self.bot.home, self.folder / f"copy-{self.now}")
        self.backup = self.folder / f"copy-{self.now}", copy.deepcopy(self.shops)

    def restore(self):
        if not self.backup:
            return
        self.bot.ledger.close()
        with self.backup[0].open("rb") as file, backups.checked(file, self.bot.home) as draft:
            restore(draft, self.bot.home, self.folder / f"aside-{self.now}")
        self.bot.open()
        self.bot.work()
        assert all("从备份恢复" in self.bot.unread(person) for person in PEOPLE)
        later, self.shops, self.messages = self.shops, copy.deepcopy(self.backup[1]), {}
        for shop_id, shop in self.shops.items():
            shop.last_number = later[shop_id].last_number
            for number in later[shop_id].forgotten_numbers:
                shop.forget(number)
            shop.forgotten_orders |= later[shop_id].forgotten_orders


@pytest.mark.parametrize("seed", range(4))
def test_the_ledger_keeps_the_rules(tmp_path, seed):
    play = Play(tmp_path, seed)
    for number in range(120):
        play.step(number)
    assert all(shop.last_number > 5 for shop in play.shops.values())
    play.bot.ledger.close()
