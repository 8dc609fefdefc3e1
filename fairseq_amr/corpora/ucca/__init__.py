"""UCCA corpora, data folders, and the input of a UCCA parser."""
