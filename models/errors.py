class ModelError(Exception):
    """A model, its base or its training data cannot be used. The message is written for the operator."""
