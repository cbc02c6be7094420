"""The kit's Markov chain sampler: many walkers at once, run until the diagnostics pass."""

from .convergence import ConvergenceError, Samples, run_until_converged
from .metropolis import sample

__all__ = ["ConvergenceError", "Samples", "run_until_converged", "sample"]
