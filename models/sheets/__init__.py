"""A user's file, whatever it is called, as sheets of rows or as JSON objects.

It is no model, and lies here because training reads such files too, and may not import the bot.
"""
