"""The span parser, the remote edge classifier and BERT (Jiang et al. 2019, sections 2.2 to 2.4)."""
