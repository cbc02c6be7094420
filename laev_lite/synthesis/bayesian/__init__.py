"""Bayesian network meta-analysis with exact likelihoods."""
