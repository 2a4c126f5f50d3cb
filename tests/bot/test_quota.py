"""The planning of messages under a reply quota."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.quota import Queued, in_sending_order, plan_step, with_offer
from bot.domain.replies import Urgency

LIMIT, OFFER = 60, "还有"
URGENCIES = st.sampled_from([Urgency.ANSWER, Urgency.NOTICE, Urgency.SAFETY])
TEXTS = st.text("甜烂a\n", max_size=70).map(str.strip)  # an empty one stands for a document


def test_the_order():
    expected = [
        Queued(1, Urgency.SAFETY, "有虫", carried_over=True),
        Queued(2, Urgency.ANSWER, "汇总"),
        Queued(3, Urgency.ANSWER, ""),
        Queued(4, Urgency.NOTICE, "周报"),
        Queued(5, Urgency.ANSWER, "上次的", carried_over=True),
        Queued(6, Urgency.NOTICE, ""),
    ]
    assert in_sending_order(expected[::-1]) == expected


@given(st.lists(st.tuples(URGENCIES, TEXTS), max_size=12), st.integers(2, 5))
def test_everything_goes_once_and_only_a_last_message_with_something_left_offers_it(replies, quota):
    queue = in_sending_order([Queued(number, *reply) for number, reply in enumerate(replies)])
    words, documents = "".join(reply.text for reply in queue), [reply.id for reply in queue if not reply.text]
    sent_words, sent_documents, count = "", [], 0
    while queue:
        is_last = (count := count + 1) % quota == 0
        step = plan_step(queue, is_last=is_last, more_is_coming=False, limit=LIMIT, offer_size=len(OFFER.encode()))
        rest = [replace(queue[0], text=step.rest)] if step.rest else []
        queue = rest + [reply for reply in queue if reply.id not in step.ids]
        assert step.offers_rest == (is_last and bool(queue))
        assert len((with_offer(step.text, OFFER) if step.offers_rest else step.text).encode()) <= LIMIT
        sent_words += step.text
        sent_documents += () if step.text else step.ids
    assert (sent_words.replace("\n", ""), sent_documents) == (words.replace("\n", ""), documents)
