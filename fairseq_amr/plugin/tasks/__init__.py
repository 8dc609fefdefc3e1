"""The fairseq tasks."""
