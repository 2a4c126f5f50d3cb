"""One module for each chat command, listed in registry.py and run by obeying.py."""
