"""The ways in which tables of trials are laid out."""
