"""Plain words, through the bot's own routing: are requests served, and are real reviews left alone?

python -m benchmarks.requests benchmarks/data/requests-test.jsonl --reviews DATA/*/test.jsonl

Each request lists the `intents` that would be right, and the scope, reviews, member or word that it names.
One with `after` follows that question. Every message is sent to the same shop, and then taken back.
"""

import argparse
import json
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch
from zoneinfo import ZoneInfo

from bot.actions.joining import Newcomer, let_in
from bot.actions.submitting import Origin, Submission, submit_message
from bot.chat import plain_words, routing
from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.registry import ParsedCommand, parse_command
from bot.chat.commands.running import run_command
from bot.chat.commands.words import number_of
from bot.chat.mentions import Kind
from bot.chat.messages import parse_message
from bot.chat.replies.voice import Language, Voice
from bot.chat.scopes import mentions_in
from bot.domain.facets import provinces_in
from bot.domain.messages import Abilities, Address, Incoming, Person
from bot.domain.shops import Actor, Invite
from bot.domain.submissions import Caption
from bot.ledger import held, turns
from bot.ledger.attachments import Attachments
from bot.ledger.database import Ledger

ZONE = ZoneInfo("Asia/Shanghai")
NOW = datetime(2026, 12, 31, 10, tzinfo=ZONE)
FACETS = {
    "product": "猕猴桃 脐橙 红薯 苹果 大米",
    "store": "拼多多店 抖音店 京东店",
    "sku": "5斤装 10斤装",
    "courier": "中通 圆通 极兔 顺丰",
    "province": "广东 浙江 江苏 上海 四川 黑龙江 吉林 辽宁",
}
MEMBERS = ("店主", "小王", "阿芳", "老刘")
MARKS = ("/mark 2026-11-15 换了新纸箱", "/mark 2026-12-01 改发顺丰")
COMPETITOR = "果多多"

RIGHT, WRONG, ASKED, STORED = "answered rightly", "answered wrongly", "asked back", "stored as a review"
_SAME_INTENT = {"show": "complaints"}


class _Platform:
    name, abilities, sees_group_forwards = "terminal", Abilities(text_limit=4096), False

    def join_link(self, code: str) -> None:
        return None


class _TakenBack(Exception):
    """Rolls a transaction back."""


class Shop:
    def __init__(self, home: Path) -> None:
        self._ledger, self._sent = Ledger(home, NOW.timestamp), 0
        self._folder = Attachments(self._ledger)
        with self._ledger.write() as tx:
            self._owner = let_in(tx, _newcomer(MEMBERS[0]), Invite(None, makes_admin=True))
            for name in MEMBERS[1:]:
                let_in(tx, _newcomer(name), Invite(self._owner.shop_id, makes_admin=False))
            call = self._call(tx)
            rows = zip(*(cycle(values.split()) for values in FACETS.values()), strict=False)
            for place, (product, store, *others) in enumerate(islice(rows, 9)):
                facets = dict(zip(list(FACETS)[2:], others, strict=True))
                caption = Caption(product, store, facets=facets, competitor=COMPETITOR if place == 8 else None)
                message = self._message(f"第{place + 1}次买了，还不错")
                origin = replace(call.origin, message_id=message.message_id)
                submit_message(tx, origin, Submission(message, caption), ZONE)
            for mark in MARKS:
                self.send(call, mark)

    @contextmanager
    def conversation(self) -> Iterator[Call]:
        with suppress(_TakenBack), self._ledger.write() as tx:
            yield self._call(tx)
            raise _TakenBack

    def send(self, call: Call, text: str) -> tuple[str, ParsedCommand | None]:
        """What became of a message: "review", "held", "command", or else the bot's reply."""
        message, commands, replies = self._message(text), list[ParsedCommand](), list[str]()
        call = replace(call, origin=replace(call.origin, message_id=message.message_id))

        def run(call: Call, parsed: ParsedCommand) -> bool:
            commands.extend([parsed] if (ran := run_command(call, parsed)) else [])
            return ran

        with (
            patch.object(routing, "run_command", run),
            patch.object(plain_words, "run_command", run),
            patch.object(routing, "submit_message") as submit,
            patch.object(Call, "answer", lambda _, reply: replies.append(reply.text)),
        ):
            routing.route(call, message, parse_message(message), (), self._folder)
        if submit.called:
            return "review", None
        if any(one.message_id == message.message_id for one in held.of_shop(call.tx, call.actor.shop_id)):
            return "held", None
        command = commands[0] if commands else parse_command(turns.last_turn(call.tx, call.actor).pending)
        return ("command", command) if command else (replies[0], None)

    def _call(self, tx: Any) -> Call:
        platform: Any = _Platform()
        return Call(
            tx, Origin(Actor(self._owner.member, self._owner.chat), ""), Voice(Language.CHINESE, ZONE), platform
        )

    def _message(self, text: str) -> Incoming:
        self._sent += 1
        return Incoming(self._owner.chat.address, str(self._sent), Person(MEMBERS[0], MEMBERS[0]), NOW, text)


def _newcomer(name: str) -> Newcomer:
    return Newcomer(Address("terminal", name), Person(name, name), False, True, at=0)


def judge(shop: Shop, request: dict[str, Any]) -> tuple[str, str]:
    """The outcome of one request, and what the bot did."""
    with shop.conversation() as call:
        if "after" in request:
            shop.send(call, request["after"])
        fate, command = shop.send(call, request["text"])
        if fate == "review":
            return STORED, ""
        if command is None:
            declines = ("request.cannot", "request.unclear", "help.thanks", "help.greeting")
            is_declined = fate.startswith(tuple(map(call.voice.say, declines)))
            return RIGHT if is_declined and "other" in request["intents"] else ASKED, fate.split("\n")[0]
        try:
            command.command.parse(call, command.words)
        except NotUnderstood:
            return ASKED, str(command)
        return RIGHT if _is_right(call, command, request) else WRONG, str(command)


def _is_right(call: Call, command: ParsedCommand, request: dict[str, Any]) -> bool:
    name, words, wanted = command.command.name, command.words, _wanted(request["scope"])
    if name not in {_SAME_INTENT.get(intent, intent) for intent in request["intents"]}:
        return False
    named = [request[key] for key in ("member", "mark") if key in request]
    if not all(any(one in word for word in words) for one in named):
        return False
    if numbers := request.get("numbers"):
        return [number_of(word) for word in words[: len(numbers)]] == list(numbers)
    if name in ("teach", "alias", "digest", "settings", "admin", "help"):  # they have no scope
        return True
    words = [word for word in words if word not in named and (name, word) != ("todo", "超时")]  # not slow delivery
    if name == "search":
        words = [f"含:{words[0]}", *words[1:]]
    found, compared = _conditions(call, name, words[:-1] if name == "mark" else words)
    if name == "mark":
        return all(found.get(key) == value for key, value in wanted.items())
    if name in ("why", "trend", "compare", "todo", "done", "assign", "suspect"):  # these are about complaints anyway
        found, wanted = ({k: v for k, v in one.items() if v != {"negative"}} for one in (found, wanted))
    if "sentiment" not in wanted and re.search("[好差]评率", request["text"]):  # it names the figure, not a condition
        found.pop("sentiment", None)
    if name == "compare" and "period" not in wanted and len(found.get("period", ())) > 2:  # a label holds one period
        del found["period"]
    return found == wanted and request.get("by") in (None, *compared)


def _wanted(scope: dict[str, Any]) -> dict[str, set[Any]]:
    wanted = {key: set(value) if isinstance(value, list) else {value} for key, value in scope.items()}
    for region in wanted.pop("region", ()):
        wanted.setdefault("province", set()).update(provinces_in(region))
    return wanted


def _conditions(call: Call, command: str, words: list[str]) -> tuple[dict[str, set[Any]], set[str]]:
    """The conditions in a command's words, and the facets that it could compare."""
    found: dict[str, set[Any]] = {}
    facets = Counter[str]()
    for mention in mentions_in(call, words)[1]:
        period = mention.period
        is_compared = command == "compare" and mention.kind is Kind.FACET
        values: dict[str, Any] = {
            "period": period and [str(period.first), str(period.last)],
            {Kind.VALUE: mention.facet, Kind.WORD: "word"}.get(mention.kind, "competitor"): mention.values,
            "stars": mention.numbers if mention.kind is Kind.STARS else (),
            "sentiment": mention.sentiments,
            "attributes": [mention.attribute] if mention.attribute and not is_compared else (),
            "faults": mention.faults,
        }
        for key in filter(values.get, values):
            found.setdefault(key, set()).update(values[key])
        facets[mention.facet] += 2 if mention.kind is Kind.FACET else 1
    return found, {facet for facet, count in facets.items() if count > 1}


def _share(what: str, count: int, total: int) -> None:
    print(f"{what:<40}{count:>6} of {total} ({count / total:.2%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("requests", type=Path)
    parser.add_argument("--reviews", type=Path, nargs="*", default=[], help="JSON Lines with a `text`")
    parser.add_argument("--verbose", action="store_true", help="print every miss")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        shop, outcomes, seconds = Shop(Path(home)), Counter[str](), []
        for request in _read(options.requests):
            outcome, did = judge(shop, request)
            outcomes[outcome] += 1
            if options.verbose and outcome != RIGHT:
                print(f"{outcome}: {did} ← {json.dumps(request, ensure_ascii=False)}")
            with shop.conversation() as call:
                began = time.process_time()
                plain_words.serve(call, request["text"])
                seconds.append(time.process_time() - began)
        for outcome in (RIGHT, ASKED, WRONG, STORED):
            _share(f"requests {outcome}", outcomes[outcome], outcomes.total())
        print(f"processor time to understand and run or queue one: median {1e3 * median(seconds):.1f} ms")

        fates = Counter[str]()
        for text in sorted({review["text"] for path in options.reviews for review in _read(path)}):
            with shop.conversation() as call:
                fate = shop.send(call, text)[0]
                is_manners = fate in (call.voice.say("help.thanks"), call.voice.say("help.greeting"))
            fates[fate := "review" if is_manners else fate if fate in ("review", "held") else "request"] += 1
            if options.verbose and fate != "review":
                print(f"{fate}: {text}")
        for fate, what in (("request", "taken for a request"), ("held", "that draw the question")) if fates else ():
            _share(f"reviews {what}", fates[fate], fates.total())


def _read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


if __name__ == "__main__":
    main()
