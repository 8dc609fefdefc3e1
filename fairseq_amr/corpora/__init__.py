"""The catalogue of corpora, their downloads, and the readers and hooks that turn them into examples."""
