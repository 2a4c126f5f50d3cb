"""Words: the labels, word lists, segmenting, the adaptive dictionary and part-of-speech rules."""
