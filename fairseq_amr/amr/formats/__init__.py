"""The formats besides PENMAN that hold AMR graphs. ``penman_io`` chooses among them."""
