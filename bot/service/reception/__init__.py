"""From a message's arrival until it is committed: the inbox, the door for strangers, its meaning, its handling."""
