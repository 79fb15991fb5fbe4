"""Feature groups: candidates in, named columns out."""
