"""The UCCA network of Jiang et al. (2019), its inputs and its decoder. It needs torch, but not fairseq."""
