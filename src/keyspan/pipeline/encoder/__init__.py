"""An encoder that reads a document once, and scores every candidate from that."""
