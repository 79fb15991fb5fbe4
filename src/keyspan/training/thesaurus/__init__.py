"""Learning to index against a thesaurus."""
