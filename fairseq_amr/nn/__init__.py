"""The layers that AMR and UCCA models share. They need torch, but not fairseq."""
