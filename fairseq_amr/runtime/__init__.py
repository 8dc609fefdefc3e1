"""Model folders, and parsing with whichever engine decodes them."""
