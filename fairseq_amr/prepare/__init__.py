"""Writing and reading the data folders that fairseq trains on."""
