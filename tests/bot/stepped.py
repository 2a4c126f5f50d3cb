"""The whole bot without its threads and its model, for tests that play thousands of messages."""

import asyncio
from datetime import UTC, datetime
from itertools import count

from bot.actions.analysing import record_analyses
from bot.chat.replies.voice import Language, Voice
from bot.domain.batches import Kind
from bot.domain.messages import Address, Attachment, Incoming, Person
from bot.ledger import jobs, outbox, reviews
from bot.ledger.attachments import Attachments
from bot.ledger.database import Ledger
from bot.service.context import Context
from bot.service.inbox import Receiver
from bot.service.metrics import Metrics
from bot.service.work.announcer import announce
from bot.service.work.answerer import Answerer
from bot.service.work.reader import Reader
from bot.service.work.reporter import Reporter
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
from models.results import Analysis, Decider
from tests.bot.calls import PLATFORM, join
from tests.harness import SHANGHAI, Clock
from workers.runner import Queue

SIGNS = {"烂": Attribute.FRESHNESS, "虫": Attribute.SAFETY}


def judge(text, model="signs"):
    """Negative where the text holds one of the signs, and has not just denied it."""
    found = [(about, text.replace(f"没有{sign}", "___").find(sign)) for sign, about in SIGNS.items()]
    opinions = tuple(Opinion(about, Polarity.COMPLAINT, at, at + 1) for about, at in found if at >= 0)
    return Analysis(Sentiment.NEGATIVE if opinions else Sentiment.POSITIVE, {}, Decider.BERT, model, opinions)


class SteppedBot:
    """Each person has a private chat, whose address is their name."""

    def __init__(self, home):
        self.home, self.clock, self.judge = home, Clock(), judge
        self._message_ids = count(1)
        self.open()

    def open(self):
        self.ledger = Ledger(self.home, self.clock)
        voice = Voice(Language.CHINESE, SHANGHAI)
        self.context = Context(self.ledger, Attachments(self.ledger), Metrics(), {"telegram": PLATFORM}, voice, False)
        self._receiver = Receiver(self.context, PLATFORM, asyncio.Event())

    def join(self, person, shop_id=None):
        with self.ledger.write() as tx:
            return join(tx, person, person, shop_id).shop_id

    def say(self, person, text, *, edit_of=None, file=None):
        """Returns the answer's words. `last_id` then names the message, for an edit."""

        async def download():
            return file

        self.last_id = edit_of or str(next(self._message_ids))
        message = Incoming(
            *(Address("telegram", person), self.last_id, Person(person, person), datetime.now(UTC), text),
            attachments=(Attachment("a.csv", download),) if file else (),
            edited=edit_of is not None,
        )
        asyncio.run(self._receiver.receive(message))
        self.work()
        return self.unread(person)

    def upload(self, person, content, caption=""):
        return self.say(person, caption, file=content)

    def work(self):
        self._do(Reader(self.context, Kind.FILE))
        with self.ledger.write() as tx:
            for queue in (Queue.LIVE, Queue.BULK):
                while waiting := jobs.shops_waiting(tx, queue):
                    lease = jobs.lease(tx, queue, waiting[0], 10**6)
                    record_analyses(tx, dict(zip(lease.jobs, map(self.judge, lease.inputs), strict=True)))
        for worker in (Answerer(self.context, large=False), Answerer(self.context, large=True)):
            self._do(worker)
        for worker in (Reporter(self.context, heavy=False), Reporter(self.context, heavy=True)):
            self._do(worker)
        announce(self.context)

    def unread(self, person):
        """The words of all that waits for the person. `documents` then holds the files among it."""
        chat, messages = Address("telegram", person), []
        with self.ledger.write() as tx:
            outbox.release(tx, outbox.awaiting_scrub(tx))
            while waiting := outbox.first(tx, chat):
                messages.append(waiting[1])
                outbox.leave_text(tx, waiting[0], "")
        self.documents = [message.document for message in messages if message.document]
        return "\n".join(message.text for message in messages if message.text)

    def stored(self, shop_id=None):
        with self.ledger.read() as tx:
            return list(reviews.every_review(tx, shop_id))

    def _do(self, worker):
        while by_shop := worker.pending()[0]:
            for step in by_shop.values():
                step()
