"""The `ssal` command."""
