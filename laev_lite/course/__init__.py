"""Handing the course out: the `laev-lite` command and what it does."""
