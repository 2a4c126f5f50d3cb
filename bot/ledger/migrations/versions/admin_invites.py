"""A code can make its sender an admin."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("invites", sa.Column("makes_admin", sa.Boolean(), nullable=False, server_default=sa.false()))
