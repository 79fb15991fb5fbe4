"""Scorers: columns in, a score out, which is a column for the next scorer."""
