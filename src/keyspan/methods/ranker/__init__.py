"""The default method: boosted trees that score n-grams."""
