"""Sentences, subwords and syntax trees."""
