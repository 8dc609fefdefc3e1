"""Smatch and the fine-grained AMR metrics."""
