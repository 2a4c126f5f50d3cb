class ModelError(Exception):
    """A model, its base or its training data cannot be used. The message is written for the operator."""


class DeviceLost(ModelError):
    """The GPU can do no more work for this process, through no fault of the reviews in hand."""
