"""The Night Post, a short Ren'Py game with a project around it."""

from pathlib import Path

DEMO_PROJECT = Path(__file__).parent / "project"
"""Copy it before running it: a run writes into its project."""
