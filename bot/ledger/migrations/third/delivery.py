"""The outbox learns to hold replies back, and adapters gain a place for what they must remember."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    for name, kind, default in (
        ("urgency", sa.Text, "answer"),
        ("state", sa.Text, "waiting"),
        ("state_since", sa.Float, "0"),
        ("carried_over", sa.Boolean, "0"),
        ("may_reroute", sa.Boolean, "0"),
        ("offers_rest", sa.Boolean, "0"),
    ):
        op.add_column("outbox", sa.Column(name, kind, nullable=False, server_default=default))
    op.add_column("outbox", sa.Column("rest_of", sa.Integer))
    op.add_column("outbox", sa.Column("key", sa.Text))
    op.create_table(
        "reply_windows",
        sa.Column("platform", sa.Text, primary_key=True),
        sa.Column("address", sa.Text, primary_key=True),
        sa.Column("opened_at", sa.Float, nullable=False),
        sa.Column("closes_at", sa.Float, nullable=False),
        sa.Column("replies_left", sa.Integer, nullable=False),
    )
    op.create_table(
        "adapter_state",
        sa.Column("platform", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "return_codes",
        sa.Column("chat_id", sa.Integer, sa.ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("digest", sa.Text),
        sa.Column("cut_off", sa.Boolean, nullable=False),
    )
