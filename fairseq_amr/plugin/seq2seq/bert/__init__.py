"""The ways to use BERT in a sequence-to-sequence parser (Xu et al. 2020, section 5.1)."""
