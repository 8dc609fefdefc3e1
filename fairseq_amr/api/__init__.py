"""What `fairseq_amr.__all__` offers, and the choice of an engine."""
