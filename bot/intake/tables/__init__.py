"""Tables of reviews and of orders, whether they come as sheets, as delimited text or as JSON."""
