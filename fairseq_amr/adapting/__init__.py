"""Adapt a model to a user's graphs, by running the stock commands."""
