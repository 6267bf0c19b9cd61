"""Literals, constant expressions whose value is known, and the spelling of types."""
from .datatypes import INT, Array, Struct, element_of
from .state import Impossible, Variable

# Each is within rounding of 1.
ONES = [
    ("cos", "0."),
    ("cosh", "0."),
    ("tanh", "9."),
    ("sinh", ".9"),
    ("asinh", "1.2"),
    ("acosh", "1.5"),
    ("atanh", ".75"),
    ("exp", "0."),
    ("log2", "2."),
    ("sqrt", "1."),
    ("inversesqrt", "1."),
    ("pow", "1., 3."),
    ("radians", "57."),
    ("length", "vec2(0, 1)"),
    ("distance", "2., 3."),
    ("dot", "vec2(1, 0), vec2(1, 5)"),
    ("smoothstep", "0., 1., 2."),
    ("determinant", "mat2(2, 1, 1, 1)"),
    ("uintBitsToFloat", "0x3f800000u"),
]


def literal(state, scalar):
    random = state.random
    if scalar == "bool":
        return state.pick(["true", "false"])
    if scalar == "float":
        quarters = random.randint(0, 24)
        value = quarters / 4
        text = state.pick([f"{value}", f"{value}", f"{value}f", f"{25 * quarters}e-2"])
        return f"(-{text})" if state.chance(0.25) else text
    value = random.getrandbits(state.pick([2, 3, 3, 4, 8, 31]))
    text = state.pick([f"{value}", f"{value}", f"{value:#x}", f"0{value:o}"])
    if scalar == "uint":
        return text + state.pick("uuU")
    return f"(-{text})" if state.chance(0.25) else text


def offset_from(text, known, value):
    if known == value:
        return text
    return f"({text} + {value - known})" if known < value else f"({text} - {known - value})"


def from_constant(state, value):
    variable = state.pick([v for v in state.visible(Variable) if v.kind == INT and v.value])
    return offset_from(variable.name, variable.value, value)


def from_length(state, value):
    arrays = [v for v in state.visible(Variable) if isinstance(v.kind, Array) and v.is_readable]
    array = state.pick(arrays)
    return offset_from(f"{array.name}.length()", array.kind.length, value)


def from_float_function(state, value):
    one = state.call(*state.pick(ONES))
    return offset_from(f"int({one} + .5)", 1, value)


def from_integer_function(state, value):
    name, arguments = state.pick(
        [("max", f"{value}, -9"), ("min", f"99, {value}"), ("clamp", f"99, -9, {value}")]
    )
    return state.call(name, arguments)


def from_operators(state, value):
    return state.pick(
        [
            f"({value} * 6 / 2 - 2 * {value})",
            f"(1 < 2 ? {value} : 7)",
            f"ivec3(7, {value}, 9).y",
            f"int[](8, {value})[1]",
            f"int({value}.75)",
            offset_from("(1 << 2)", 4, value),
            offset_from("(7 % 4)", 3, value),
        ]
    )


def from_macro(state, value):
    if "three" not in state.macros:
        raise Impossible
    return offset_from(state.macros["three"], 3, value)


def known_int(state, value):
    """A constant expression of type int with the given value, which is from -8 to 99."""
    forms = [
        (14, lambda state, value: str(value)),
        (4, from_constant),
        (1, from_length),
        (0.6, from_float_function),
        (1, from_integer_function),
        (2, from_operators),
        (1, from_macro),
    ]
    return state.one_of(forms, value)


def always_true(state):
    """A condition that a compiler can see to be true."""
    two = known_int(state, 2)
    return state.pick(
        ["true", "true", "(true)", "!false", "1 > 0", "1 == 1", "bool(1)", f"{two} != 3", ".5 < 1."]
    )


def type_name(state, kind, unsized=False):
    element = element_of(kind)
    if isinstance(element, Struct) and element not in state.visible(Struct):
        raise Impossible
    name = element.name
    if name in ("mat2", "mat3", "mat4") and state.chance(0.2):
        name += "x" + name[-1]
    return name + array_suffix(state, kind, unsized)


def array_suffix(state, kind, unsized=False):
    if not isinstance(kind, Array):
        return ""
    return "[]" if unsized else f"[{known_int(state, kind.length)}]"


def declarator(state, kind, name, unsized=False):
    """A type and a name, with an array's size after either of them."""
    if state.chance(0.5):
        return f"{type_name(state, kind, unsized)} {name}"
    return f"{type_name(state, element_of(kind))} {name}{array_suffix(state, kind, unsized)}"


def precision(state, kind):
    """A qualifier that changes nothing, or none."""
    element = element_of(kind)
    takes_one = not isinstance(element, Struct) and element.scalar != "bool"
    return "highp " if takes_one and state.chance(0.15) else ""
