"""Tokens with offsets, normal forms and candidate phrases."""
