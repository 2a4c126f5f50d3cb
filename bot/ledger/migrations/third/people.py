"""A shop gains an owner, and people gain notices."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    for table, flag in (("people", "is_owner"), ("invites", "makes_owner"), ("requests", "runs_group")):
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("people", sa.Column("role_chat_id", sa.Integer))
    op.execute(
        "UPDATE people SET is_owner = 1 WHERE id IN (SELECT min(id) FROM people WHERE is_admin GROUP BY shop_id)"
    )
    # Nothing says where a role was given, so leaving the shop's first group ends it: the safer guess.
    op.execute("""
        UPDATE people SET role_chat_id = (
            SELECT min(id) FROM chats WHERE is_group AND shop_id = people.shop_id AND platform = people.platform
        ) WHERE is_admin
    """)
    # A summary that waits in a group was allowed when it was asked for.
    op.execute("UPDATE requests SET runs_group = chat_id IN (SELECT id FROM chats WHERE is_group)")
    op.execute("""
        CREATE TABLE notices (
            id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
            chat_id INTEGER NOT NULL, kind TEXT NOT NULL, body TEXT NOT NULL,
            FOREIGN KEY (chat_id) REFERENCES chats (id) ON DELETE CASCADE
        )
    """)
