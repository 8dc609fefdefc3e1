"""Datasets and batches for fairseq."""
