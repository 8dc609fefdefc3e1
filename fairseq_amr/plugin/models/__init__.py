"""The fairseq architectures."""
