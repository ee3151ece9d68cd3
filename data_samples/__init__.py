"""Rendered sample clips and their labels."""
