"""Training the UCCA parser of Jiang et al. (2019) with fairseq."""
