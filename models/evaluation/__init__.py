"""Judging a model by labelled reviews."""
