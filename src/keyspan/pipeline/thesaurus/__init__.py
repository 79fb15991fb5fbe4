"""Choosing a document's subjects from a thesaurus."""
