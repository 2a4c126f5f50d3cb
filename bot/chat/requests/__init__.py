"""Plain words: tells a merchant's request from a buyer's review, and turns it into a command."""
