"""Labelling text with silver graphs or trees, in parts that several jobs can share."""
