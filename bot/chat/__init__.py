"""A command or plain words become an action, and its result becomes wording, charts and workbooks."""
