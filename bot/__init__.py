"""What people touch: the chat bot and the command line."""
