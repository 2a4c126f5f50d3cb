"""Derives what stands for a review from its facts: its parts, its order, the analyses and people's acts."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, bindparam, insert, select, update

from bot.domain.acts import Handling, standing_acts
from bot.domain.facets import Facet
from bot.domain.parts import Content
from bot.domain.todos import priority
from bot.domain.verdicts import Verdict, standing_verdict
from bot.ledger import acts, facets, jobs, orders, parts
from bot.ledger.columns import (
    OPINIONS,
    checksum,
    dump_correction,
    dump_facets,
    dump_faults,
    listed,
    load_correction,
    to_bits,
)
from bot.ledger.database import Tx, insert_many
from bot.ledger.schema import analyses, reviews
from bot.ledger.vocabulary import terms_of
from lexicons.labels import Attribute, Polarity
from models.results import Analysis

_CHUNK_SIZE = 2_000
_UPDATE = update(reviews).where(reviews.c.id == bindparam("review_id"))
_NO_VERDICT = {
    **dict.fromkeys(("model", "sentiment", "opinions")),
    **dict.fromkeys(("complaints", "praises", "maybe_unsafe", "priority"), 0),
    "faults": "",
}


def create(tx: Tx, shop_id: int, sender_id: int, new: Mapping[int, tuple[int, Content]]) -> None:
    """Inserts reviews, given by id with their numbers. The caller queues their analysis."""
    contents = {review_id: content for review_id, (_, content) in new.items()}
    derived = _content_columns(tx, shop_id, contents, {})
    rows = [columns | {"id": key, "number": new[key][0]} for key, columns in derived.items()]
    insert_many(tx, reviews, rows, shop_id=shop_id, sender_id=sender_id, received_at=tx.now)


def refresh(tx: Tx, shop_id: int, review_ids: Collection[int], *, live: bool = True) -> None:
    """Derives reviews again after a change to their facts. A text that no model has seen is queued."""
    ordered = sorted(review_ids)
    for start in range(0, len(ordered), _CHUNK_SIZE):
        some = ordered[start : start + _CHUNK_SIZE]
        contents = {key: parts.content_of(found) for key, found in parts.of_reviews(tx, some).items()}
        handlings = {key: standing_acts(done, contents[key].text) for key, done in acts.of_reviews(tx, some).items()}
        before = dict(tx.sql.execute(select(reviews.c.id, reviews.c.checksum).where(_among(some))).all())
        derived = _content_columns(tx, shop_id, contents, handlings)
        if derived:
            tx.sql.execute(_UPDATE, [columns | {"review_id": key} for key, columns in derived.items()])
        changed = {key for key, columns in derived.items() if columns["checksum"] != before[key]}
        unseen = judge(tx, some)
        jobs.cancel(tx, changed)
        jobs.queue_reviews(tx, shop_id, sorted(changed & unseen), live=live)


def store_analyses(tx: Tx, by_job: Mapping[int, Analysis]) -> list[int]:
    """Stores results, and returns the ids of the reviews that had no verdict. A job's second result is dropped."""
    waiting = jobs.take_reviews(tx, list(by_job))
    found = tx.sql.execute(select(reviews.c.id, reviews.c.checksum, reviews.c.sentiment).where(_among(waiting))).all()
    rows, old_news = [], []
    for review_id, text_checksum, earlier in found:
        analysis = by_job[waiting[review_id]]
        key = {"review_id": review_id, "checksum": text_checksum, "model": analysis.model}
        rows.append(key | {"at": tx.now, "result": analysis.to_json()})
        if earlier and Verdict(analysis.sentiment, analysis.opinions).complaint(Attribute.SAFETY):
            old_news.append(review_id)
    if old_news:  # what a new model finds in a stored review raises no alert
        tx.sql.execute(update(reviews).where(_among(old_news)).values(alerted=True))
    if rows:
        tx.sql.execute(insert(analyses).prefix_with("OR REPLACE"), rows)
        judge(tx, waiting)
    return [review_id for review_id, _, earlier in found if not earlier]


def judge(tx: Tx, review_ids: Collection[int]) -> set[int]:
    """Derives each verdict from the latest analysis of the review's text. Returns the ids of those that have none."""
    of_its_text = (analyses.c.review_id == reviews.c.id, analyses.c.checksum == reviews.c.checksum)
    latest = select(analyses.c.result).where(*of_its_text).order_by(analyses.c.at.desc()).limit(1).scalar_subquery()
    query = select(reviews.c.id, reviews.c.shop_id, reviews.c.text, reviews.c.correction, reviews.c.failed, latest)
    query = query.where(_among(review_ids))
    terms = cache(lambda shop_id: terms_of(tx, shop_id))
    rows, unseen = [], set()
    for review_id, shop_id, text, correction, failed, result in tx.sql.execute(query).all():
        if result:
            analysis = Analysis.from_json(result)
            verdict = standing_verdict(text, analysis, terms(shop_id), load_correction(correction))
            columns = _verdict_columns(text, verdict)
            rows.append(columns | {"review_id": review_id, "model": analysis.model, "failed": False})
        else:
            rows.append(_NO_VERDICT | {"review_id": review_id, "failed": failed})
            unseen.add(review_id)
    if rows:
        tx.sql.execute(_UPDATE, rows)
    return unseen


def allow_alert(tx: Tx, review_ids: Sequence[int]) -> None:
    """Lets the reviews raise a safety alert again, since their buyers have added to them."""
    if review_ids:
        tx.sql.execute(update(reviews).where(_among(review_ids)).values(alerted=False))


def _among(review_ids: Collection[int]) -> ColumnElement[bool]:
    return reviews.c.id.in_(listed(review_ids))


def _content_columns(
    tx: Tx, shop_id: int, contents: Mapping[int, Content], handlings: Mapping[int, Handling]
) -> dict[int, dict[str, Any]]:
    """Each review's columns but its verdict. Its product is a person's, else its source's, order's or text's."""
    ordered = orders.by_number(tx, shop_id, {order for content in contents.values() if (order := content.first.order)})
    known = {}
    for key, content in contents.items():
        known[key] = {**ordered.get(content.first.order or "", {}), **content.first.facets}
        if key in handlings and (product := handlings[key].product):
            known[key][Facet.PRODUCT] = product
    facets.add_values(tx, shop_id, ((known[key], content.first.competitor) for key, content in contents.items()))
    if unnamed := [key for key in contents if Facet.PRODUCT not in known[key]]:
        products = facets.products_of(tx, shop_id)
        named = {key: name for key in unnamed if (name := products.named_in(contents[key].text))}
        facets.add_values(tx, shop_id, (({Facet.PRODUCT: name}, None) for name in named.values()))
        for key, name in named.items():
            known[key][Facet.PRODUCT] = name
    nothing = Handling()
    return {key: _columns(content, known[key], handlings.get(key, nothing)) for key, content in contents.items()}


def _columns(content: Content, known: Mapping[str, str], handling: Handling) -> dict[str, Any]:
    first, text = content.first, content.text
    return {
        "text": text,
        "checksum": checksum(text),
        "follow_up_start": content.follow_up_start,
        "at": first.at,
        "dating": first.dating.value,
        "followed_at": content.followed_at,
        "facets": dump_facets(known),
        "order_number": first.order,
        "stars": first.stars,
        "seller_reply": first.seller_reply,
        "is_answered": content.is_answered,
        "competitor": first.competitor,
        "correction": dump_correction(handling.correction),
        "handled_at": handling.handled_at,
        "assignee_id": handling.assignee_id,
    }


def _verdict_columns(text: str, verdict: Verdict) -> dict[str, Any]:
    return {
        "sentiment": verdict.sentiment,
        "opinions": OPINIONS.dump_json(verdict.opinions, exclude_defaults=True).decode(),
        "complaints": to_bits(verdict.attributes(Polarity.COMPLAINT)),
        "praises": to_bits(verdict.attributes(Polarity.PRAISE)),
        "faults": dump_faults(verdict.faults),
        "maybe_unsafe": verdict.maybe_unsafe,
        "priority": priority(text, verdict),
    }
