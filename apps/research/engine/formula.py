"""The signal language. A formula is parsed against an allow-list and never executed as code.

Every operator reads the current bar and earlier ones only, so no formula can look ahead.
"""

import ast
import itertools
import math
from dataclasses import dataclass

SERIES = ("open", "high", "low", "close", "volume")
WINDOWED = ("mean", "std", "highest", "lowest", "lag")
OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "negate",
}
CONDITIONS = {">", ">=", "<", "<=", "and", "or", "not"}
LONGEST_FORMULA, LONGEST_WINDOW, MOST_CELLS, DEEPEST = 300, 5000, 1000, 30

Cell = dict[str, float]


class BadFormula(ValueError):
    pass


@dataclass(frozen=True)
class Node:
    """Hashable, so that a sub-expression shared across a grid is computed once."""

    operator: str
    operands: tuple["Node", ...] = ()
    number: float = 0

    @property
    def warm_up(self) -> int:
        """How many bars pass before it has a value."""
        own = self.number - (self.operator != "lag") if self.operator in WINDOWED else 0
        return int(own) + max((operand.warm_up for operand in self.operands), default=0)

    @property
    def series(self) -> set[str]:
        return {self.operator}.intersection(SERIES).union(*(each.series for each in self.operands))


def cells(grid: dict[str, list[float]]) -> list[Cell]:
    size = math.prod(map(len, grid.values()))
    if not 0 < size <= MOST_CELLS:
        raise BadFormula(f"A grid has 1 to {MOST_CELLS:,} cells; this one has {size:,}.")
    names = sorted(grid)
    values = itertools.product(*(grid[name] for name in names))
    return [dict(zip(names, each, strict=True)) for each in values]


def label(cell: Cell) -> str:
    return (
        ", ".join(f"{name}={value:.12g}" for name, value in sorted(cell.items())) or "the only cell"
    )


def parse(formula: str, cell: Cell) -> Node:
    """The formula with this cell's parameters filled in."""
    if len(formula) > LONGEST_FORMULA:
        raise BadFormula(f"A formula has at most {LONGEST_FORMULA} characters.")
    try:
        tree = ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise BadFormula(f"The formula cannot be read: {error.args[0]}.") from error
    if _depth(tree) > DEEPEST:
        raise BadFormula(f"A formula nests at most {DEEPEST} operations deep.")
    names = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
    if unused := (cell.keys() - names) | (cell.keys() & {*SERIES, *WINDOWED}):
        raise BadFormula(f"The formula has no parameter “{min(unused)}”, but the grid sets it.")
    node = _node(tree, cell)
    if node.operator not in CONDITIONS or not node.series:
        raise BadFormula(
            "The formula must be a condition on prices, such as close > mean(close, 50)."
        )
    return node


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth


def _node(tree: ast.expr, cell: Cell) -> Node:
    match tree:
        case ast.Name(id=name) if name in SERIES:
            return Node(name)
        case ast.Name(id=name):
            if name not in cell:
                raise BadFormula(
                    f"“{name}” is neither a series ({', '.join(SERIES)}) nor in the grid."
                )
            return Node("number", number=cell[name])
        case ast.Constant(value=int() | float() as value) if abs(value) < 1e18:
            return Node("number", number=float(value))
        case ast.Call(func=ast.Name(id=name), args=[operand, length], keywords=[]) if (
            name in WINDOWED
        ):
            return Node(name, (_node(operand, cell),), _window(_node(length, cell), name))
        case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
            return Node(OPERATORS[type(op)], (_node(operand, cell),))
        case (
            ast.BinOp(left=left, op=sign, right=right)
            | ast.Compare(left=left, ops=[sign], comparators=[right])
        ) if type(sign) in OPERATORS:
            return Node(OPERATORS[type(sign)], (_node(left, cell), _node(right, cell)))
        case ast.BoolOp(op=joiner, values=values):
            return Node(OPERATORS[type(joiner)], tuple(_node(each, cell) for each in values))
    raise BadFormula(
        f"“{ast.unparse(tree)}” is not allowed. Use + - * /, one comparison at a time, and, or, "
        f"not, and {', '.join(f'{name}(x, n)' for name in WINDOWED)}."
    )


def _window(length: Node, function: str) -> int:
    bars = length.number
    if length.operator != "number" or bars != int(bars) or not 1 <= bars <= LONGEST_WINDOW:
        raise BadFormula(f"The n of {function}(x, n) is a whole number from 1 to {LONGEST_WINDOW}.")
    return int(bars)
