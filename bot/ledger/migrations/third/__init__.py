"""The steps from format 2 to format 3."""
