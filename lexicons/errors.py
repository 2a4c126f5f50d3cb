class LexiconError(Exception):
    """A word list, a dictionary or a segmenter's model cannot be used. The message is written for the operator."""
