"""Operators and built-in functions on scalars, vectors and matrices, kept defined and exact."""
from . import expressions
from .datatypes import BOOL, FLOAT, INT, UINT, Basic
from .state import Impossible

INTEGER_OPERATORS = ["+", "-", "*", "&", "|", "^"]


def operation(state, kind, depth):
    return state.one_of(FORMS["matrix" if kind.is_matrix else kind.scalar], kind, depth)


def operands(state, depth, *kinds):
    return [expressions.value(state, kind, depth) for kind in kinds]


def same_or_scalar(state, kind):
    return kind if state.chance(0.7) else kind.component


def mixed_operands(state, kind, depth):
    """Two operands of a component-wise operator, of which either may be a scalar."""
    kinds = [kind, same_or_scalar(state, kind)]
    state.random.shuffle(kinds)
    return operands(state, depth, *kinds)


def integer(kind, number):
    return f"{number}u" if kind.scalar == "uint" else f"{number}"


def integer_chain(state, kind, depth):
    """Has no inner parentheses, so that precedence matters."""
    left, right = mixed_operands(state, kind, depth)
    text = f"{left} {state.pick(INTEGER_OPERATORS)} {right}"
    if state.chance(0.3):
        text += f" {state.pick(INTEGER_OPERATORS)} {expressions.value(state, kind, depth)}"
    return f"({text})"


def divisor(state, kind, depth):
    number = expressions.value(state, same_or_scalar(state, kind), depth)
    return f"(({number} & {integer(kind, 7)}) + {integer(kind, 1)})"


def shift_count(state, kind, depth):
    count_kind = same_or_scalar(state, kind).of(state.pick(["int", "uint"]))
    return f"({expressions.value(state, count_kind, depth)} & {integer(count_kind, 31)})"


def integer_division(state, kind, depth):
    """The operands are never negative, for which the result is not defined."""
    dividend = expressions.value(state, kind, depth)
    if kind.scalar == "int":
        dividend = f"({dividend} & 0xffff)"
    return f"({dividend} {state.pick('/%')} {divisor(state, kind, depth)})"


def integer_shift(state, kind, depth):
    number = expressions.value(state, kind, depth)
    return f"({number} {state.pick(['<<', '>>'])} {shift_count(state, kind, depth)})"


def unary(state, kind, depth):
    operator = state.pick("-+" if kind.scalar == "float" else "-+~~")
    return f"({operator}{expressions.value(state, kind, depth)})"


def extreme(state, kind, depth):
    first, second = operands(state, depth, kind, same_or_scalar(state, kind))
    if state.chance(0.3):
        low, high = (f"{kind.scalar}({bound})" for bound in (1, 9))
        return state.call("clamp", f"{first} + {second}", low, high)
    return state.call(state.pick(["min", "max"]), first, second)


def magnitude(state, kind, depth):
    """Halves first, since the most negative int has no absolute value."""
    return state.call(state.pick(["abs", "sign"]), f"{expressions.value(state, kind, depth)} >> 1")


def float_bits(state, kind, depth):
    """Keeps clear of zero, whose sign a driver need not preserve."""
    name = "floatBitsToInt" if kind.scalar == "int" else "floatBitsToUint"
    return state.call(name, f"{expressions.value(state, kind.of('float'), depth)} + .125")


def packed_halves(state, kind, depth):
    if kind != UINT:
        raise Impossible
    pair = expressions.value(state, Basic("float", 2), depth)
    return state.call("packHalf2x16", f"{pair} + .125")


def update_integer(state, kind, depth):
    target, variable = expressions.place(state, kind, depth)
    operator = state.pick(INTEGER_OPERATORS + ["++", "++", "--", "<<", ">>", "/", "%"])
    if operator in ("/", "%") and kind.scalar == "int":
        operator = "--"
    if operator in ("++", "--"):
        text = state.pick([target + operator, operator + target])
    elif operator in ("<<", ">>"):
        text = f"{target} {operator}= {shift_count(state, kind, depth)}"
    elif operator in ("/", "%"):
        text = f"{target} {operator}= {divisor(state, kind, depth)}"
    else:
        operand = expressions.value(state, same_or_scalar(state, kind), depth)
        text = f"{target} {operator}= {operand}"
    state.note_write(variable)
    return f"({text})"


def narrow(state, text):
    """Brings an exact scalar or vector back to a multiple of 1/4 from -16 to 16."""
    state.cost += 3
    forms = [
        (2, lambda state: state.call("mod", state.call("floor", text), "16.")),
        (2, lambda state: f"({state.call('mod', state.call('ceil', text + ' * 4.'), '64.')} / 4.)"),
        (1, lambda state: state.call("clamp", state.call("trunc", text), "-16.", "16.")),
        (1, lambda state: f"({state.call('mod', state.call('roundEven', text), '8.')} - 4.)"),
    ]
    return state.one_of(forms)


def wide_float(state, kind, depth):
    """A scalar or vector that needs at most 21 bits, in whatever order it is computed."""
    rows = state.random.randint(2, 4)
    vector = Basic("float", rows)
    square = Basic("float", min(rows, 3), min(rows, 3))

    def infix(operator, *kinds):
        return "(" + f" {operator} ".join(operands(state, depth, *kinds)) + ")"

    def function(name, *kinds):
        return state.call(name, *operands(state, depth, *kinds))

    def chain(_):
        left, right = mixed_operands(state, kind, depth)
        last = expressions.value(state, kind, depth)
        return f"({left} {state.pick('+-*')} {right} {state.pick('+-*')} {last})"

    is_scalar = kind.rows == 1
    forms = [
        (6, chain),
        (1, lambda _: f"({expressions.value(state, kind, depth)} / {state.pick(['2.', '.25'])})"),
        (1, lambda _: state.call("mix", *operands(state, depth, kind, kind), ".25")),
        (2 * is_scalar, lambda _: function("dot", vector, vector)),
        (1 * is_scalar, lambda _: function("determinant", square)),
        (2 * (kind.rows == 3), lambda _: function("cross", kind, kind)),
        (2 * (not is_scalar), lambda _: infix("*", Basic("float", kind.rows, rows), vector)),
        (2 * (not is_scalar), lambda _: infix("*", vector, Basic("float", rows, kind.rows))),
    ]
    return state.one_of(forms)


def float_arithmetic(state, kind, depth):
    return narrow(state, wide_float(state, kind, depth))


def float_function(state, kind, depth):
    """One whose result stays in range."""
    name = state.pick(
        ["abs", "sign", "floor", "ceil", "trunc", "roundEven", "fract", "step", "mix"]
    )
    kinds = {"step": [same_or_scalar(state, kind), kind], "mix": [kind, kind, kind.of("bool")]}
    return state.call(name, *operands(state, depth, *kinds.get(name, [kind])))


def float_split(state, kind, depth):
    number = expressions.value(state, kind, depth)
    whole, variable = expressions.place(state, kind, depth)
    state.note_write(variable)
    return state.call("modf", number, whole)


def narrow_matrix(state, kind, text):
    """Names the matrix once for each column, so `text` must have no effects."""
    columns = [narrow(state, f"{text}[{column}]") for column in range(kind.columns)]
    return f"{kind.name}({', '.join(columns)})"


def update_float(state, kind, depth):
    """A compound assignment, and then a second one that brings the target back into range."""
    # The target is named more than once. At depth 0 its indices have no effects.
    target, variable = expressions.place(state, kind, 0)
    operator = state.pick(["+=", "-=", "*=", "*=", "/=", "++", "--"])
    operand_kind = same_or_scalar(state, kind)
    if operator == "*=" and kind.rows > 1 and (kind.is_matrix or state.chance(0.3)):
        side = kind.columns if kind.is_matrix else kind.rows
        operand_kind = state.pick([Basic("float", side, side), FLOAT])
    if operator in ("++", "--"):
        change = state.pick([target + operator, operator + target])
    elif operator == "/=":
        change = f"{target} /= {state.pick(['2.', '-4.', '.5'])}"
    else:
        change = f"{target} {operator} {expressions.value(state, operand_kind, depth)}"
    narrowed = narrow_matrix(state, kind, target) if kind.is_matrix else narrow(state, target)
    state.note_write(variable)
    return f"({change}, {target} = {narrowed})"


def matrix_arithmetic(state, kind, depth):
    inner = state.random.randint(2, 4)
    factors = Basic("float", kind.rows, inner), Basic("float", inner, kind.columns)
    vectors = Basic("float", kind.rows), Basic("float", kind.columns)
    forms = [
        (2, lambda _: f" {state.pick('+-')} ".join(mixed_operands(state, kind, 0))),
        (2, lambda _: " * ".join(operands(state, 0, *factors))),
        (1, lambda _: " * ".join(operands(state, 0, kind, FLOAT))),
        (1, lambda _: state.call("matrixCompMult", *operands(state, 0, kind, kind))),
        (1, lambda _: state.call("outerProduct", *operands(state, 0, *vectors))),
    ]
    state.cost += 2 * kind.size
    with state.setting(effect_free=True):
        return narrow_matrix(state, kind, f"({state.one_of(forms)})")


def transposed(state, kind, depth):
    matrix = expressions.value(state, Basic("float", kind.columns, kind.rows), depth)
    return state.call("transpose", matrix)


def comparison(state, kind, depth):
    compared = kind.of(state.pick([FLOAT, INT, UINT]).scalar)
    left, right = operands(state, depth, compared, compared)
    if kind == BOOL:
        return f"({left} {state.pick(['<', '<=', '>', '>='])} {right})"
    names = ["lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual"]
    return state.call(state.pick(names), left, right)


def equality(state, kind, depth):
    if kind != BOOL:
        return state.call(state.pick(["equal", "notEqual"]), *operands(state, depth, kind, kind))
    compared = state.any_type()
    operator = state.pick(["==", "!="])
    if state.chance(0.5):
        left, right = operands(state, depth, compared, compared)
        return f"({left} {operator} {right})"
    # Two unrelated values are hardly ever equal.
    with state.setting(effect_free=True):
        left, other = operands(state, 0, compared, compared)
        return f"({left} {operator} ({expressions.condition(state, 0)} ? {left} : {other}))"


def logic(state, kind, depth):
    if kind != BOOL:
        return state.call("not", expressions.value(state, kind, depth))
    operator = state.pick(["&&", "&&", "||", "||", "^^", "!"])
    if operator == "!":
        return f"(!{expressions.condition(state, depth)})"
    if operator == "^^":
        return "(" + " ^^ ".join(operands(state, depth, BOOL, BOOL)) + ")"
    forms = [(1, expressions.value), (1, expressions.sequence)]
    left, right = state.in_order(
        lambda: expressions.condition(state, depth), lambda: state.one_of(forms, BOOL, depth)
    )
    return f"({left} {operator} {right})"


def reduction(state, kind, depth):
    if kind != BOOL:
        raise Impossible
    vector = expressions.value(state, Basic("bool", state.random.randint(2, 4)), depth)
    return state.call(state.pick(["any", "all"]), vector)


INTEGER_FORMS = [
    (6, integer_chain),
    (2, integer_division),
    (2, integer_shift),
    (1, unary),
    (1, extreme),
    (0.5, float_bits),
]
FORMS = {
    "int": INTEGER_FORMS + [(1, magnitude)],
    "uint": INTEGER_FORMS + [(0.3, packed_halves)],
    "float": [
        (6, float_arithmetic),
        (2, float_function),
        (1, unary),
        (1, extreme),
        (0.5, float_split),
    ],
    "matrix": [(2, matrix_arithmetic), (1, transposed), (1, unary)],
    "bool": [(3, comparison), (3, equality), (4, logic), (1, reduction)],
}
