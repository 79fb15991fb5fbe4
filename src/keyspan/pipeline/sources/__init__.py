"""Candidate sources: tokens in, phrases that could be keyphrases out."""
