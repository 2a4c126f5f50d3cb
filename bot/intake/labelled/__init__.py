"""Files of labelled reviews, read as examples for training and evaluation."""
