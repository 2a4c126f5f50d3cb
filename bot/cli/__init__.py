"""The `tingke` command, which builds everything from the settings."""
