"""Trials, studies and other people's results, read and checked."""
