"""The fairseq-amr command: one module per subcommand."""
