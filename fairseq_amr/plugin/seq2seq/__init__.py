"""AMR parsing as sequence-to-sequence learning (Xu et al. 2020)."""
