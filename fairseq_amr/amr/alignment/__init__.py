"""Aligning the nodes of a graph to the tokens of its sentence."""
