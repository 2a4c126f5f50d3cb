"""A shop gains marks: the changes that it has noted."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "marks",
        sa.Column("shop_id", sa.Integer, sa.ForeignKey("shops.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("day", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("facets", sa.Text, nullable=False),
    )
