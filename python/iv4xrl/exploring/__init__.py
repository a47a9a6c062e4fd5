"""Searches a Java system for faults, and hands back a trace and a JUnit test of each."""

from iv4xrl.exploring.campaign import explore
from iv4xrl.exploring.results import Exploration, Fault, Finding

__all__ = ["Exploration", "Fault", "Finding", "explore"]
