"""The nodes and events of a graph, tied to the characters of its sentence."""
