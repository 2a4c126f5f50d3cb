"""Making a model from labelled reviews."""
