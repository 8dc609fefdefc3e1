"""Single and joint pre-training (Xu et al. 2020, sections 3.1 and 3.2)."""
