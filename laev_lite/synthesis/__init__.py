"""Methods that combine evidence: network meta-analysis and the Confidence Profile Method."""
