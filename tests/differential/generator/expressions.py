"""Expressions of any type: variables, constructors, selections, calls and assignments.

Each function returns text that can be an operand as it stands. `depth` bounds the nesting."""
from . import arithmetic, constants
from .datatypes import (
    BOOL,
    INT,
    MATRICES,
    SCALARS,
    UINT,
    Array,
    Basic,
    Struct,
    can_swizzle,
    holds,
    is_made_of,
    parts,
)
from .state import Impossible, Variable


def bare(text, keep_comma=True):
    """Drops the outer parentheses. Those around a comma operator stay unless it may stand bare."""
    level = 0
    for position, character in enumerate(text):
        level += (character in "([") - (character in ")]")
        if level == 0 and position < len(text) - 1:
            return text
        if level == 1 and character == "," and keep_comma:
            return text
    return text[1:-1] if text.startswith("(") else text


def value(state, kind, depth):
    state.cost += 1 + kind.size // 2
    if depth <= 0 or not state.has_room:
        return state.one_of([(6, read), (1, construct)], kind, 0)
    is_basic = isinstance(kind, Basic)
    forms = [
        (4, read),
        (2, construct),
        (8 if is_basic else 0, arithmetic.operation),
        (1, conditional),
        (0.6, sequence),
        (1, part_of_value),
        (5, call_for_value),
        (1.5, assignment),
        (1.5 if kind == INT else 0, array_length),
        (0.5, through_macro),
    ]
    return state.one_of(forms, kind, depth - 1)


def varying_int(state, depth):
    """An int that is likely to differ between neighbouring pixels, in its low bits too."""
    if state.constant_only:
        raise Impossible
    pixel = f"({state.pixel.name} >> {state.random.randint(0, 9)})"
    return f"({value(state, INT, depth)} + {pixel})" if state.chance(0.5) else pixel


def index(state, length, depth):
    """An index from 0 to length - 1."""
    if state.constant_only or state.chance(0.6):
        return constants.known_int(state, state.random.randrange(length))
    state.cost += 2 * length
    if state.chance(0.3):
        return f"{value(state, UINT, depth)} % {length}u"
    number = varying_int(state, depth)
    return f"{number} & {length - 1}" if length in (1, 2, 4) else f"({number} & 255) % {length}"


def select(state, text, kind, wanted, depth, distinct=False):
    """Appends the indices, field names and swizzles that lead from `kind` to `wanted`."""
    swizzles = can_swizzle(kind, wanted, distinct)
    if kind == wanted and not (swizzles and state.chance(0.25)):
        return text
    if swizzles and (wanted.rows > 1 or state.chance(0.7)):
        letters = state.pick(["xyzw", "rgba", "stpq"])[: kind.rows]
        choose = state.random.sample if distinct else state.random.choices
        swizzled = text + "." + "".join(choose(letters, k=wanted.rows))
        return select(state, swizzled, wanted, wanted, depth, distinct)
    if isinstance(kind, Struct):
        name, part = state.pick([f for f in kind.fields if holds(f[1], wanted, distinct)])
        return select(state, f"{text}.{name}", part, wanted, depth, distinct)
    if isinstance(kind, Array):
        length = kind.length
    else:
        length = kind.columns if kind.is_matrix else kind.rows
    indexed = f"{text}[{index(state, length, depth - 1)}]"
    return select(state, indexed, parts(kind)[0], wanted, depth, distinct)


def read(state, kind, depth):
    # An index may itself read an element, so a negative depth ends that chain.
    variables = [v for v in state.readable() if holds(v.kind, kind) and depth > -3]
    variable = state.pick(variables)
    state.note_read(variable)
    return select(state, variable.name, variable.kind, kind, depth)


def place(state, kind, depth):
    """An l-value and its variable. The caller notes the write once the operands are written."""
    variable = state.pick([v for v in state.writable() if holds(v.kind, kind, distinct=True)])
    state.note_read(variable)
    with state.setting(writes=state.writes | {variable}):
        text = select(state, variable.name, variable.kind, kind, depth, distinct=True)
        index_writes = state.writes - {variable}
    state.writes |= index_writes
    return text, variable


def writable_type(state):
    """The type of some variable that may be written, or of a part of one."""
    kind = state.pick(state.writable()).kind
    while parts(kind) and state.chance(0.5):
        kind = state.pick(parts(kind))
    if isinstance(kind, Basic) and not kind.is_matrix and state.chance(0.4):
        return Basic(kind.scalar, state.random.randint(1, kind.rows))
    return kind


def convertible(state, scalar, rows, depth):
    """A scalar or vector of any type whose conversion to `scalar` is defined and in range."""
    source = Basic(scalar if state.chance(0.6) else state.pick(SCALARS).scalar, rows)
    text = value(state, source, depth)
    if scalar == "float" and source.scalar == "int":
        return f"(({text} & 15) - 7)"
    if scalar == "float" and source.scalar == "uint":
        return f"({text} % 13u)"
    if scalar == "uint" and source.scalar == "float":
        return f"({text} + 16.)"
    return text


def construct(state, kind, depth):
    if isinstance(kind, Basic):
        return construct_basic(state, kind, depth)
    name = constants.type_name(state, kind, unsized=state.chance(0.5))
    members = parts(kind) * getattr(kind, "length", 1)
    return f"{name}({', '.join(bare(value(state, member, depth - 1)) for member in members)})"


def mesa_can_resize(source, kind):
    """Mesa's compiler, which both drivers share, fills in a constant matrix's diagonal only in the
    columns that it adds, and there even past the last row."""
    lacks_a_one = source.rows < min(source.columns, kind.columns, kind.rows)
    return not lacks_a_one and (source.columns > 2 or kind.name != "mat4x2")


def construct_basic(state, kind, depth):
    if kind.size == 1 and depth <= 0:
        return constants.literal(state, kind.scalar)
    name = constants.type_name(state, kind)
    if kind.is_matrix and depth > 0 and state.chance(0.3):
        sources = [source for source in MATRICES if mesa_can_resize(source, kind)]
        return f"{name}({value(state, state.pick(sources), depth - 1)})"
    # Mesa's compiler also sets [3][0] in a constant mat4x2(scalar).
    if kind.size > 1 and state.chance(0.2) and kind.name != "mat4x2":
        return f"{name}({bare(convertible(state, kind.scalar, 1, depth - 1))})"
    arguments = []
    missing = kind.size
    while missing > 0:
        # The last argument may have components to spare.
        most = 4 if state.chance(0.15) else min(4, missing)
        rows = state.random.randint(1, most) if depth >= 0 else 1
        if rows == 1 and depth <= 0 and state.chance(0.7):
            arguments.append(constants.literal(state, kind.scalar))
        else:
            arguments.append(convertible(state, kind.scalar, rows, depth - 1))
        missing -= rows
    return f"{name}({', '.join(map(bare, arguments))})"


def condition(state, depth):
    """A bool that usually differs between neighbouring pixels."""
    if state.constant_only or state.chance(0.5):
        return value(state, BOOL, depth)
    operator = state.pick(["==", "!=", "<", ">="])
    return f"(({varying_int(state, depth - 1)} & 3) {operator} {state.random.randint(1, 2)})"


def conditional(state, kind, depth):
    test, yes, no = state.in_order(
        lambda: condition(state, depth),
        lambda: value(state, kind, depth),
        lambda: value(state, kind, depth),
    )
    return f"({test} ? {bare(yes)} : {no})"


def sequence(state, kind, depth):
    first, second = state.in_order(lambda: effect(state, depth), lambda: value(state, kind, depth))
    return f"({bare(first)}, {bare(second)})"


def part_of_value(state, kind, depth):
    wholes = [function.result for function in state.functions() if function.result]
    wholes += [state.any_type(most=8) for _ in range(3)]
    whole = state.pick([whole for whole in wholes if whole != kind and holds(whole, kind)])
    return select(state, value(state, whole, depth), whole, kind, depth)


def array_length(state, _kind, depth):
    """The array is still evaluated, with whatever effects that has."""
    kinds = [function.result for function in state.functions()] * 2
    kinds += [variable.kind for variable in state.visible(Variable)]
    kind = state.pick([kind for kind in kinds if isinstance(kind, Array)])
    forms = [(6, call_for_value), (2, read), (1, assignment), (1, construct)]
    return state.one_of(forms, kind, depth) + ".length()"


def through_macro(state, kind, depth):
    if "second" not in state.macros:
        raise Impossible
    return f"{state.macros['second']}(1 / 0, {bare(value(state, kind, depth))})"


def callable_functions(state):
    if state.constant_only:
        return []
    return [
        function
        for function in state.functions()
        if not function.reads & state.writes and not function.writes & (state.reads | state.writes)
        if not (function.writes and state.effect_free)
        if not function.is_called or state.cost + function.cost < state.cost_limit
    ]


def call(state, function, depth):
    """A global may be an `out` argument of a function that uses it, since arguments are copied."""
    arguments = []
    for parameter in function.parameters:
        if parameter.direction == "in":
            # A mediump parameter may lower the precision of arithmetic in its argument.
            argument_depth = 0 if parameter.is_mediump else depth
            arguments.append(bare(value(state, parameter.kind, argument_depth)))
        else:
            text, variable = place(state, parameter.kind, depth)
            # Mesa's compiler computes some indices again after the call.
            if "[" in text and function.writes & state.reads:
                raise Impossible
            state.note_write(variable)
            arguments.append(text)
    for variable in function.reads:
        state.note_read(variable)
    for variable in function.writes:
        state.note_write(variable)
    state.cost += function.cost if function.is_called else 0
    function.is_called = True
    return f"{function.name}({', '.join(arguments)})"


def call_for_value(state, kind, depth):
    functions = [f for f in callable_functions(state) if f.result and holds(f.result, kind)]
    function = state.pick(functions)
    return select(state, call(state, function, depth), function.result, kind, depth)


def plain_assignment(state, kind, depth):
    target, variable = place(state, kind, depth)
    source = value(state, kind, depth)
    state.note_write(variable)
    return f"({target} = {bare(source)})"


def assignment(state, kind, depth):
    forms = [
        (2, plain_assignment),
        (3 if is_made_of(kind, "int", "uint") else 0, arithmetic.update_integer),
        (2 if is_made_of(kind, "float") else 0, arithmetic.update_float),
    ]
    return state.one_of(forms, kind, depth)


def effect(state, depth):
    """An expression of any type that is there for what it changes."""
    forms = [
        (3, lambda state: assignment(state, writable_type(state), depth)),
        (1, lambda state: call(state, state.pick(callable_functions(state)), depth)),
    ]
    return state.one_of(forms)
