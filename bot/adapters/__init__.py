"""One adapter per platform. Nothing outside this package knows which one a chat is on."""
