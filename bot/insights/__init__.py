"""Counts, trends and alerts, as plain functions over stored results."""
