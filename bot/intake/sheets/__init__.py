"""A file, whatever it is called, as sheets of rows or as JSON objects."""
