"""Cycles' node trees as blocks."""

from . import closures, images, inputs, values
from .tree import RULES, Use, Walker

RULES.update(values.RULES | inputs.RULES | images.RULES | closures.RULES)

__all__ = ["Use", "Walker"]
