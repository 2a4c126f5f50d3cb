"""The third format: a review is kept as facts. Each step below is a module of bot.ledger.migrations.third."""

from bot.ledger.migrations.third import (
    column_choices,
    conversations,
    delivery,
    exclusions,
    marks,
    people,
    reviews,
    routine,
)

revision = "3"
down_revision = "2"


def upgrade() -> None:
    people.upgrade()
    reviews.upgrade()
    exclusions.upgrade()
    delivery.upgrade()
    routine.upgrade()
    conversations.upgrade()
    marks.upgrade()
    column_choices.upgrade()
