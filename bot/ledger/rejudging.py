"""Brings stored reviews up to date with a changed term or a new model: newest first, and a few at a time."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from bot.ledger import jobs, standing
from bot.ledger.database import Tx, Work
from bot.ledger.schema import chats, reanalyses, reviews, term_changes
from lexicons.normalise import fold

_MAX_READ, _MAX_JUDGED = 5_000, 300  # in one transaction, which every other chat waits for
_MAX_QUEUED = 40  # a file that comes meanwhile waits for these
_ABOVE_ALL = 2**62


@dataclass(frozen=True, slots=True)
class TermChange:
    """A word was taught or removed, and the shop's reviews below a number have yet to be judged again."""

    shop_id: int
    word: str
    below: int = _ABOVE_ALL


def unfinished_term_changes(tx: Tx) -> list[TermChange]:
    return [TermChange(*row) for row in tx.sql.execute(select(term_changes))]


def apply_term_change(tx: Tx, change: TermChange) -> tuple[list[int], bool]:
    """Takes one step. Returns the numbers of the reviews that held the word, and whether that was the last step."""
    older = (reviews.c.shop_id == change.shop_id, reviews.c.number < change.below)
    newest = select(reviews.c.id, reviews.c.number, reviews.c.text).where(*older).order_by(reviews.c.number.desc())
    rows, word = tx.sql.execute(newest.limit(_MAX_READ)).all(), fold(change.word)
    holding = [row for row in rows if word in fold(row.text)][:_MAX_JUDGED]
    standing.judge(tx, [row.id for row in holding])

    this = (term_changes.c.shop_id == change.shop_id, term_changes.c.word == change.word)
    tx.sql.execute(delete(term_changes).where(*this))
    is_finished = len(rows) < _MAX_READ and len(holding) < _MAX_JUDGED
    if not is_finished:
        reached = (holding if len(holding) == _MAX_JUDGED else rows)[-1].number
        tx.sql.execute(insert(term_changes).values(shop_id=change.shop_id, word=change.word, below=reached))
        tx.left.add(Work.TERM_CHANGES)
    return [row.number for row in holding], is_finished


def shops_to_reanalyse(tx: Tx, model: str, platforms: Collection[str]) -> list[int]:
    """The shops with a chat on one of these platforms that may hold another model's answers."""
    finished = select(reanalyses.c.shop_id).where(reanalyses.c.model == model, reanalyses.c.below.is_(None))
    served = select(chats.c.shop_id).where(chats.c.platform.in_(platforms)).distinct()
    return list(tx.sql.scalars(served.where(chats.c.shop_id.not_in(finished))))


def queue_reanalysis(tx: Tx, shop_id: int, model: str) -> int | None:
    """Queues the shop's next few reviews. Once none is left, returns how many there were in all."""
    state = select(reanalyses).where(reanalyses.c.shop_id == shop_id, reanalyses.c.model == model)
    progress = tx.sql.execute(state).first()
    below, queued = (progress.below or 0, progress.queued) if progress else (_ABOVE_ALL, 0)
    older = (reviews.c.shop_id == shop_id, reviews.c.number < below, reviews.c.model != model)
    newest = select(reviews.c.id, reviews.c.number).where(*older).order_by(reviews.c.number.desc())
    rows = tx.sql.execute(newest.limit(_MAX_QUEUED)).all()
    jobs.queue_reviews(tx, shop_id, [row.id for row in rows], live=False)
    reached = {"below": rows[-1].number if rows else None, "queued": queued + len(rows)}
    tx.sql.execute(insert(reanalyses).prefix_with("OR REPLACE").values(shop_id=shop_id, model=model, **reached))
    return None if rows else queued
