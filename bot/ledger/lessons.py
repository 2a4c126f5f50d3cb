"""After a term is taught or removed, stored reviews are judged again: newest first, and a few at a time."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from bot.ledger import reviews as stored_reviews
from bot.ledger.database import Tx, Work
from bot.ledger.schema import lessons, reviews
from lexicons.normalise import fold

_MOST_READ, _MOST_JUDGED = 5_000, 300  # in one transaction, which every other chat waits for


@dataclass(frozen=True, slots=True)
class Lesson:
    shop_id: int
    word: str
    below: int = 2**62


def unfinished(tx: Tx) -> list[Lesson]:
    return [Lesson(*row) for row in tx.sql.execute(select(lessons))]


def advance(tx: Tx, lesson: Lesson) -> tuple[int, bool]:
    """Returns how many reviews held the word, and whether the lesson is finished."""
    older = (reviews.c.shop_id == lesson.shop_id, reviews.c.number < lesson.below)
    newest = select(reviews.c.id, reviews.c.number, reviews.c.text).where(*older).order_by(reviews.c.number.desc())
    rows, word = tx.sql.execute(newest.limit(_MOST_READ)).all(), fold(lesson.word)
    holding = [row for row in rows if word in fold(row.text)][:_MOST_JUDGED]
    stored_reviews.judge(tx, stored_reviews.by_ids(tx, [row.id for row in holding]))

    tx.sql.execute(delete(lessons).where(lessons.c.shop_id == lesson.shop_id, lessons.c.word == lesson.word))
    if len(rows) < _MOST_READ and len(holding) < _MOST_JUDGED:
        return len(holding), True
    reached = (holding if len(holding) == _MOST_JUDGED else rows)[-1].number
    tx.sql.execute(insert(lessons).values(shop_id=lesson.shop_id, word=lesson.word, below=reached))
    tx.left.add(Work.LESSONS)
    return len(holding), False
