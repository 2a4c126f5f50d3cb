"""The terminal, as one more platform."""

from bot.adapters.terminal.adapter import TerminalAdapter

__all__ = ["TerminalAdapter"]
