"""Brisk's neighbour lists, forces and whole simulations, with NumPy arrays."""

from briskmd._arguments import Options
from briskmd._core import Error, version
from briskmd._dynamics import Dynamics
from briskmd._forces import ForceCalculator, ForceResult, Neighbours, find_neighbours

__version__ = version()
__all__ = ["Dynamics", "Error", "ForceCalculator", "ForceResult", "Neighbours", "Options", "find_neighbours"]
