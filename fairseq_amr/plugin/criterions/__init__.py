"""The fairseq criterions."""
