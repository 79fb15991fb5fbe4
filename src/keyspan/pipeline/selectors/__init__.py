"""Selectors: scores in, keyphrases out."""
