"""The `resimind-lean` command, one module to a subcommand."""
