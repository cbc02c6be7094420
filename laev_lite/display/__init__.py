"""Plots, explorers and reports. Only this package and the lessons draw anything."""
