"""One module for each chat command. A new one is listed in registry.py, and worded in bot/replies/*.toml."""
