from .biases import AdditiveBias as AdditiveBias
from .biases import ProportionalBias as ProportionalBias
from .evidence import Estimate as Estimate
