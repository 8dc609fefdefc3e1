"""Metrics, their confidence intervals and their signatures."""
