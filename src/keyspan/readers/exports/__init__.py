"""Bibliographies, as databases and reference managers export them."""
