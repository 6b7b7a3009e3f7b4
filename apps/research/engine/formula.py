"""The signal language. A formula is parsed against an allow-list and never executed as code.

Every operator reads the current bar and earlier ones only, so no formula can look ahead.
"""

import ast
import difflib
import itertools
import math
import operator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

PRICES = ("open", "high", "low", "close", "volume")
CALENDAR = ("weekday", "day", "month")
# Each function's parameters. `n` is a number of bars, and `symbol` is quoted.
OVER_TIME = dict.fromkeys(
    ("mean", "sum", "median", "std", "highest", "lowest", "ema", "percentile", "lag"), "x n"
)
ACROSS_ASSETS = dict.fromkeys(("rank", "place", "average", "dispersion"), "x")
BUILT_IN = {
    **OVER_TIME,
    **ACROSS_ASSETS,
    **dict.fromkeys(("abs", "sign", "log", "sqrt"), "x"),
    "min": "x y",
    "max": "x y",
    "where": "condition x y",
    "only": "x condition",
    "hold": "start stop",
    "of": "x symbol",
}
# Functions that are written in the language itself.
DEFINED = {
    "change": ("x n", "x / lag(x, n) - 1"),
    "diff": ("x n", "x - lag(x, n)"),
    "zscore": ("x n", "(x - mean(x, n)) / std(x, n)"),
    "corr": (
        "x y n",
        "(mean(x * y, n) - mean(x, n) * mean(y, n)) * (n / (n - 1)) / (std(x, n) * std(y, n))",
    ),
    "rsi": ("x n", "100 * ema(max(diff(x, 1), 0), 2 * n - 1) / ema(abs(diff(x, 1)), 2 * n - 1)"),
    "crosses": ("x y", "x > y and lag(x <= y, 1)"),
    "clip": ("x least most", "min(max(x, least), most)"),
    "demean": ("x", "x - average(x)"),
    "standardize": ("x", "(x - average(x)) / dispersion(x)"),
    "top": ("x k", "place(x) <= k"),
    "bottom": ("x k", "place(-x) <= k"),
}
FUNCTIONS = {**BUILT_IN, **{name: parameters for name, (parameters, _) in DEFINED.items()}}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
}
CONDITIONS = {">", ">=", "<", "<=", "==", "!=", "and", "or", "not", "hold"}
KEEP_A_CONDITION = ("lag", "highest", "lowest", "of", "only")
LONGEST_FORMULA, LONGEST_WINDOW, MOST_CELLS, DEEPEST = 2000, 5000, 1000, 30

Cell = dict[str, float]


class BadFormula(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Node:
    operator: str
    operands: tuple[Node, ...]
    # A number's value, a window's length or a symbol's name.
    constant: Any
    # How many bars pass before it has a value.
    warm_up: int
    # Every series, operator and quoted symbol in it.
    uses: frozenset[str]
    is_condition: bool


def cells(grid: dict[str, list[float]]) -> list[Cell]:
    size = math.prod(map(len, grid.values()))
    if not 0 < size <= MOST_CELLS:
        raise BadFormula(f"A grid has 1 to {MOST_CELLS:,} cells; this one has {size:,}.")
    names = sorted(grid)
    values = itertools.product(*(grid[name] for name in names))
    return [dict(zip(names, each, strict=True)) for each in values]


def label(cell: Cell) -> str:
    settings = (f"{name}={value:.12g}" for name, value in sorted(cell.items()))
    return ", ".join(settings) or "the only cell"


def parameters(formula: str) -> set[str]:
    names = {each.id for each in ast.walk(_tree(formula)) if isinstance(each, ast.Name)}
    return names - {*PRICES, *CALENDAR, *FUNCTIONS}


def shape(formula: str) -> str:
    """The formula without its numbers and parameters, which is what near-duplicates share."""
    free = parameters(formula)

    class Blanked(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.Name:
            return ast.Name("_") if name.id in free else name

        def visit_Constant(self, _: ast.Constant) -> ast.Name:
            return ast.Name("_")

    return ast.unparse(Blanked().visit(ast.parse(formula.strip(), mode="eval")))


@lru_cache(64)
def _tree(formula: str) -> ast.expr:
    if len(formula) > LONGEST_FORMULA:
        raise BadFormula(f"A formula has at most {LONGEST_FORMULA:,} characters.")
    too_deep = BadFormula(f"A formula nests at most {DEEPEST} operations deep.")
    try:
        tree = ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise BadFormula(f"The formula cannot be read: {error.args[0]}.") from error
    except RecursionError, MemoryError:
        raise too_deep from None
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return tree


class Parser:
    """Gives one node for each distinct sub-expression, across every formula and cell it reads."""

    def __init__(self) -> None:
        self.nodes: dict[tuple, Node] = {}

    def parse(self, formula: str, cell: Cell) -> Node:
        values = {name: self._node("number", constant=float(value)) for name, value in cell.items()}
        return self._read(_tree(formula), values)

    def _read(self, tree: ast.expr, names: dict[str, Node]) -> Node:
        match tree:
            case ast.Name(id=name) if name in (*PRICES, *CALENDAR):
                return self._node(name)
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Name(id=name):
                raise BadFormula(
                    f"“{name}” is neither a series ({', '.join(PRICES + CALENDAR)}) nor in the grid."
                )
            case ast.Constant(value=int() | float() as value) if abs(value) < 1e18:
                return self._node("number", constant=float(value))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments, names)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                zero = self._node("number", constant=0.0)
                return self._binary("-", zero, self._read(operand, names))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._node("not", self._condition(operand, names))
            case (
                ast.BinOp(left=left, op=sign, right=right)
                | ast.Compare(left=left, ops=[sign], comparators=[right])
            ) if type(sign) in SIGNS:
                sides = self._read(left, names), self._read(right, names)
                return self._binary(SIGNS[type(sign)], *sides)
            case ast.BoolOp(op=joiner, values=values):
                joined = (self._condition(each, names) for each in values)
                return self._node(SIGNS[type(joiner)], *joined)
        raise BadFormula(
            f"“{ast.unparse(tree)}” is not allowed. Use + - * /, one comparison at a time, "
            "and, or, not, and functions such as mean(x, n)."
        )

    def _condition(self, tree: ast.expr, names: dict[str, Node]) -> Node:
        if not (node := self._read(tree, names)).is_condition:
            raise BadFormula(f"“{ast.unparse(tree)}” must be true or false, such as close > 10.")
        return node

    def _binary(self, sign: str, left: Node, right: Node) -> Node:
        if sign not in ARITHMETIC or {left.operator, right.operator} != {"number"}:
            return self._node(sign, left, right)
        if sign == "/" and right.constant == 0:
            raise BadFormula("The formula divides by zero.")
        if abs(value := ARITHMETIC[sign](left.constant, right.constant)) >= 1e18:
            raise BadFormula("A number in the formula is too large.")
        return self._node("number", constant=value)

    def _call(self, name: str, arguments: list[ast.expr], names: dict[str, Node]) -> Node:
        if name not in FUNCTIONS:
            near = difflib.get_close_matches(name.lower(), FUNCTIONS, 1, 0.7)
            hint = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(FUNCTIONS)}."
            raise BadFormula(f"There is no function “{name}”. {hint}")
        wanted = FUNCTIONS[name].split()
        signature = f"{name}({', '.join(wanted)})"
        if len(arguments) != len(wanted):
            raise BadFormula(f"Write it as {signature}.")
        given = {
            parameter: self._argument(signature, parameter, argument, names)
            for parameter, argument in zip(wanted, arguments, strict=True)
        }
        if name in DEFINED:
            return self._read(_tree(DEFINED[name][1]), given)
        fixed = given.pop("n", None) or given.pop("symbol", None)
        return self._node(name, *given.values(), constant=fixed and fixed.constant)

    def _argument(self, call: str, parameter: str, tree: ast.expr, names: dict[str, Node]) -> Node:
        if parameter == "symbol":
            if not (isinstance(tree, ast.Constant) and isinstance(tree.value, str)):
                raise BadFormula(f'The symbol of {call} is quoted, such as "SPY".')
            return self._node("symbol", constant=tree.value.upper())
        if parameter in ("condition", "start", "stop"):
            return self._condition(tree, names)
        node = self._read(tree, names)
        if parameter == "n" and not (
            node.operator == "number" and node.constant % 1 == 0 < node.constant <= LONGEST_WINDOW
        ):
            raise BadFormula(f"The n of {call} is a whole number from 1 to {LONGEST_WINDOW:,}.")
        return node

    def _node(self, name: str, *operands: Node, constant: Any = None) -> Node:
        key = (name, operands, constant)
        if key not in self.nodes:
            waits = int(constant) - (name != "lag") if name in OVER_TIME else 0
            own = {name, f'"{constant}"'} if name == "of" else {name}
            self.nodes[key] = Node(
                *key,
                warm_up=waits + max((each.warm_up for each in operands), default=0),
                uses=frozenset(own).union(*(each.uses for each in operands)),
                is_condition=name in CONDITIONS
                or (name in KEEP_A_CONDITION and operands[0].is_condition),
            )
        return self.nodes[key]
