"""Tests the claims of the Dict-BERT and improved-BERT papers. docs/evaluation.md gives the methods and the results."""
