"""keyspan inside other libraries."""
