"""The nouns and the pure rules. Nothing here reads, stores or words anything."""
