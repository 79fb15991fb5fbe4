"""Dates and amounts in a table's cells, each read by the conventions of its own file."""
