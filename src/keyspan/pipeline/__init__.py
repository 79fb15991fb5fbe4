"""A model as a chain of named, versioned parts. docs/architecture.md has the picture."""
