"""The bot remembers each member's last turn, and holds the texts that it cannot place."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("requests", sa.Column("note", sa.Text, nullable=False, server_default=""))
    op.execute("""
        CREATE TABLE turns (
            chat_id INTEGER NOT NULL, person_id INTEGER NOT NULL, at FLOAT NOT NULL,
            question TEXT NOT NULL, on_reviews TEXT NOT NULL, shown TEXT NOT NULL, shown_at FLOAT NOT NULL,
            pending TEXT NOT NULL, message_id TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (chat_id, person_id),
            FOREIGN KEY (chat_id) REFERENCES chats (id) ON DELETE CASCADE,
            FOREIGN KEY (person_id) REFERENCES people (id) ON DELETE CASCADE
        )
    """)
    op.execute("""
        CREATE TABLE held_texts (
            shop_id INTEGER NOT NULL, number INTEGER NOT NULL, chat_id INTEGER, person_id INTEGER NOT NULL,
            message_id TEXT NOT NULL, held_at FLOAT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (shop_id, number),
            FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE,
            FOREIGN KEY (chat_id) REFERENCES chats (id) ON DELETE SET NULL,
            FOREIGN KEY (person_id) REFERENCES people (id) ON DELETE CASCADE
        )
    """)
