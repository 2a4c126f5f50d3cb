"""Pasted text, tables, screenshots' lines and chat records, read as reviews."""
