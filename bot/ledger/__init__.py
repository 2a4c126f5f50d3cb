"""The database, its migrations, and the only SQL."""
