"""Reviews can be left out of the figures."""

from alembic import op


def upgrade() -> None:
    op.execute("""
        CREATE TABLE exclusions (
            review_id INTEGER NOT NULL PRIMARY KEY, shop_id INTEGER NOT NULL, group_number INTEGER NOT NULL,
            FOREIGN KEY (review_id) REFERENCES reviews (id) ON DELETE CASCADE
        )
    """)
