"""Corpora, from a download to a data folder for fairseq."""
