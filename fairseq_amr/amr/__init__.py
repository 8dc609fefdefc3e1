"""AMR graphs: PENMAN files, and sequences to and from graphs."""
