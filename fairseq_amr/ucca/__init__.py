"""UCCA graphs: their file formats, and their conversion to and from trees."""

FORMATS = ("xml", "mrp", "tree")
