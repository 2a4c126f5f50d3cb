"""The running bot: the loops that carry a message from its platform to its answer."""
