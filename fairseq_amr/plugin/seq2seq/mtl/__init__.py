"""Vanilla and multi-task fine-tuning (Xu et al. 2020, section 3.3)."""
