"""Results of an analysis run elsewhere: draws, estimates and league tables."""
