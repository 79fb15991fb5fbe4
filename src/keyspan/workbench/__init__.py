"""The annotation project: documents, the decisions about them, and what follows from those."""
