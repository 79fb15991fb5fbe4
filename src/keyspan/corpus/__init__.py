"""Counts over a corpus, which merge across shards."""
