"""Typed formulas: a small parser over a whitelist, and exact derivatives. Nothing is ever `eval`ed."""

from .names import MAX_PARAMETERS, Formula, input_spellings, plain_names, read_formula, read_terms
from .notation import MAX_LENGTH
from .parser import AmbiguousFormula, FormulaError, parse, parse_list
from .program import Program
from .tree import FUNCTIONS, Node

__all__ = [
    "FUNCTIONS",
    "MAX_LENGTH",
    "MAX_PARAMETERS",
    "AmbiguousFormula",
    "Formula",
    "FormulaError",
    "Node",
    "Program",
    "input_spellings",
    "parse",
    "parse_list",
    "plain_names",
    "read_formula",
    "read_terms",
]
