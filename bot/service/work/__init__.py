"""The threads that find their work in the ledger, and the loop that runs each."""
