class OperatorError(Exception):
    """Ends a command with one line that says what to mend. It never holds a secret or a review."""
