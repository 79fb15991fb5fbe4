"""Maui without a vocabulary (Medelyan 2009), written from its published description."""
