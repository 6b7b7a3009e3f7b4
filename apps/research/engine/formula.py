"""The signal language. A formula is parsed against an allow-list and never executed as code.

Every operator reads the current bar and earlier ones only, so no formula can look ahead.
"""

import ast
import difflib
import itertools
import keyword
import math
import operator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from apps.research.engine import slips
from apps.research.engine.digits import written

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
# Narrower than the rest, because of what their definitions do with n.
WINDOWS = {"rsi": (1, LONGEST_WINDOW // 2), "corr": (2, LONGEST_WINDOW)}
ALLOWED = "Use + - * /, one comparison at a time, and, or, not, and functions such as mean(x, n)."
LONGEST_QUOTE = 40

Cell = dict[str, float]


class BadFormula(ValueError):
    pass


class BadCell(BadFormula):
    """The formula is sound, and a value in the grid does not suit it."""


class _Fault(Exception):
    """In one part of a formula. `Parser.parse` says where that part stands."""

    def __init__(self, part: ast.expr, advice: str, in_grid: bool = False) -> None:
        self.part, self.advice, self.in_grid = part, advice, in_grid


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
    settings = (f"{name}={written(value)}" for name, value in sorted(cell.items()))
    return ", ".join(settings) or "the only cell"


def parameters(formula: str) -> set[str]:
    names = {each.id for each in ast.walk(_tree(formula)) if isinstance(each, ast.Name)}
    return names - {*PRICES, *CALENDAR, *FUNCTIONS}


def other_meaning(name: str) -> str:
    """What a name means already, if that keeps it from being a parameter's."""
    if name in (*PRICES, *CALENDAR):
        return "a series"
    return "a function" if name in FUNCTIONS else "a reserved word" * keyword.iskeyword(name)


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
        text = formula.strip()
        raise _slip_in(text) or _unreadable(text, getattr(error, "offset", 0) or 0) from error
    except RecursionError, MemoryError:
        raise too_deep from None
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return tree


def _at(formula: str, start: int, end: int, advice: str) -> str:
    part = formula[start:end]
    quote = part if len(part) <= LONGEST_QUOTE else f"{part[:LONGEST_QUOTE]}…"
    return f"At character {start + 1}, “{quote}”: {advice}"


def _slip_in(formula: str, start: int = 0, end: int = LONGEST_FORMULA) -> BadFormula | None:
    for slip in slips.slips(formula):
        if start <= slip.start < end:
            advice = f"Write “{slip.mended.strip()}”, as in: {slips.mended(formula)}"
            return BadFormula(_at(formula, slip.start, slip.end, advice))
    return None


def _unreadable(formula: str, offset: int) -> BadFormula:
    """`offset` is the character, from 1, at which Python gave up."""
    if (bracket := slips.unpaired_bracket(formula)) is not None:
        advice = (
            "Close this bracket." if formula[bracket] == "(" else "This bracket closes nothing."
        )
        return BadFormula(_at(formula, bracket, len(formula), advice))
    if not 0 < offset <= len(formula):
        advice = "The formula stops short. Say what follows, as in close > 10."
        return BadFormula(_at(formula, formula.rfind(" ") + 1, len(formula), advice))
    advice = f"A sign or a value is missing here, or out of place. {ALLOWED}"
    return BadFormula(_at(formula, offset - 1, len(formula), advice))


def _placed(formula: str, fault: _Fault) -> BadFormula:
    in_bytes = fault.part.col_offset, fault.part.end_col_offset
    start, end = (len(formula.encode()[:n].decode(errors="ignore")) for n in in_bytes)
    if fault.in_grid:
        return BadCell(fault.advice)
    # A slip may well be read as something else: 1,000 as two numbers, or 2% - 1 as a remainder.
    is_named = isinstance(fault.part, ast.Call) and fault.part.keywords
    slip = None if is_named else _slip_in(formula, start, end)
    return slip or BadFormula(_at(formula, start, end, fault.advice))


def _bad_value(part: ast.expr, names: dict[str, Node], advice: str) -> _Fault:
    """It is the grid's fault if the value comes from there."""
    used = {each.id for each in ast.walk(part) if isinstance(each, ast.Name)} & names.keys()
    if not used:
        return _Fault(part, advice)
    cell = label({name: names[name].constant for name in used})
    return _Fault(part, f"{cell} does not suit the formula. {advice}", in_grid=True)


def _unknown(name: str) -> str:
    if name in FUNCTIONS:
        return f"Write it as {_signature(name)}."
    series = PRICES + CALENDAR
    near = difflib.get_close_matches(name.lower(), series, 1, 0.8)
    hint = (
        f"Did you mean {near[0]}?" if near else f"Give the grid its values, as in {name} = 10, 20."
    )
    return f"“{name}” is neither a series ({', '.join(series)}) nor in the grid. {hint}"


def _signature(function: str) -> str:
    return f"{function}({', '.join(FUNCTIONS[function].split())})"


class Parser:
    """Gives one node for each distinct sub-expression, across every formula and cell it reads."""

    def __init__(self) -> None:
        self.nodes: dict[tuple, Node] = {}

    def parse(self, formula: str, cell: Cell) -> Node:
        values = {name: self._node("number", constant=float(value)) for name, value in cell.items()}
        try:
            return self._read(_tree(formula), values)
        except _Fault as fault:
            raise _placed(formula.strip(), fault) from None

    def _read(self, tree: ast.expr, names: dict[str, Node]) -> Node:
        match tree:
            case ast.Name(id=name) if name in (*PRICES, *CALENDAR):
                return self._node(name)
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Name(id=name):
                raise _Fault(tree, _unknown(name))
            case ast.Constant(value=int() | float() as value) if abs(value) < 1e18:
                return self._node("number", constant=float(value))
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, tree, names)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                zero = self._node("number", constant=0.0)
                return self._binary(tree, "-", zero, self._read(operand, names))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._node("not", self._condition(operand, names))
            case (
                ast.BinOp(left=left, op=sign, right=right)
                | ast.Compare(left=left, ops=[sign], comparators=[right])
            ) if type(sign) in SIGNS:
                sides = self._read(left, names), self._read(right, names)
                return self._binary(tree, SIGNS[type(sign)], *sides)
            case ast.BoolOp(op=joiner, values=values):
                joined = (self._condition(each, names) for each in values)
                return self._node(SIGNS[type(joiner)], *joined)
            case ast.Compare(left=left, ops=[first, second], comparators=[middle, right]):
                pair = ast.Compare(left, [first], [middle]), ast.Compare(middle, [second], [right])
                both = " and ".join(map(ast.unparse, pair))
                raise _Fault(tree, f"Make one comparison at a time, as in: {both}")
            case ast.BinOp(op=ast.Pow() | ast.BitXor()):
                raise _Fault(tree, "There are no powers. Multiply, or use sqrt(x) or log(x).")
        raise _Fault(tree, f"That is not allowed. {ALLOWED}")

    def _condition(self, tree: ast.expr, names: dict[str, Node]) -> Node:
        if not (node := self._read(tree, names)).is_condition:
            raise _Fault(tree, "It must be true or false, such as close > 10.")
        return node

    def _binary(self, tree: ast.expr, sign: str, left: Node, right: Node) -> Node:
        if sign not in ARITHMETIC or {left.operator, right.operator} != {"number"}:
            return self._node(sign, left, right)
        if sign == "/" and right.constant == 0:
            raise _Fault(tree, "It divides by zero.")
        if abs(value := ARITHMETIC[sign](left.constant, right.constant)) >= 1e18:
            raise _Fault(tree, "This number is too large.")
        return self._node("number", constant=value)

    def _call(self, name: str, call: ast.Call, names: dict[str, Node]) -> Node:
        if name not in FUNCTIONS:
            near = difflib.get_close_matches(name.lower(), FUNCTIONS, 1, 0.7)
            hint = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(FUNCTIONS)}."
            raise _Fault(call.func, f"There is no function of that name. {hint}")
        wanted = FUNCTIONS[name].split()
        if call.keywords or len(call.args) != len(wanted):
            raise _Fault(call, f"Write it as {_signature(name)}, with the values in that order.")
        given = {
            parameter: self._argument(name, parameter, argument, names)
            for parameter, argument in zip(wanted, call.args, strict=True)
        }
        if name in DEFINED:
            try:
                return self._read(_tree(DEFINED[name][1]), given)
            except _Fault as inner:  # Its author never wrote the definition.
                raise _Fault(call, inner.advice) from None
        fixed = given.pop("n", None) or given.pop("symbol", None)
        return self._node(name, *given.values(), constant=fixed and fixed.constant)

    def _argument(self, call: str, parameter: str, tree: ast.expr, names: dict[str, Node]) -> Node:
        if parameter == "symbol":
            if not (isinstance(tree, ast.Constant) and isinstance(tree.value, str)):
                raise _Fault(tree, f'The symbol of {_signature(call)} is quoted, such as "SPY".')
            return self._node("symbol", constant=tree.value.upper())
        if parameter in ("condition", "start", "stop"):
            return self._condition(tree, names)
        node, (least, most) = self._read(tree, names), WINDOWS.get(call, (1, LONGEST_WINDOW))
        if parameter != "n":
            return node
        advice = f"The n of {_signature(call)} is a whole number from {least} to {most:,}."
        if node.operator != "number":
            raise _Fault(tree, advice)
        if node.constant % 1 or not least <= node.constant <= most:
            raise _bad_value(tree, names, advice)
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
