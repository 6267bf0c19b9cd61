"""Whole programs: macros, globals, functions and mainImage."""
from . import constants, declarations, statements
from .datatypes import INT, UINT, Basic, is_made_of
from .state import Function, Impossible, Parameter, State, Variable

# In the units of State.cost.
DEFAULT_SIZE = 120


def macros(state):
    """A constant, one that drops an argument, and one that folds a value into the hash."""
    hash_name = state.hash.name
    definitions = {
        "three": " (1 + 2)",
        "second": "(dropped, kept) (kept)",
        "fold": f"(folded_term) {hash_name} = {hash_name} * \\\n    16777619u + (folded_term)",
    }
    lines = []
    for purpose, definition in definitions.items():
        if state.chance(0.35):
            state.macros[purpose] = state.pinned_name()
            lines.append(f"#define {state.macros[purpose]}{definition}")
    return lines


def signature(state):
    """A new function, which may overload an earlier one."""
    parameters = []
    for _ in range(state.pick([0, 1, 1, 2, 2, 3])):
        kind = state.any_type(most=9)
        direction = state.pick(["in", "in", "out", "inout"])
        is_mediump = direction == "in" and is_made_of(kind, "float") and state.chance(0.2)
        parameters.append(Parameter(kind, direction, is_mediump))
    kinds = [parameter.kind for parameter in parameters]
    overloadable = [
        overloads[0].name
        for overloads in state.visible(list)
        if all([parameter.kind for parameter in other.parameters] != kinds for other in overloads)
    ]
    name = state.pick(overloadable) if overloadable and state.chance(0.4) else state.new_name()
    result = state.any_type(most=9) if state.chance(0.8) else None
    return Function(name, result, parameters)


def qualifiers(state, parameter):
    text = parameter.direction + " "
    if parameter.direction == "in":
        text = state.pick(["", "", "in ", "const ", "const in "])
    return text + (
        "mediump " if parameter.is_mediump else constants.precision(state, parameter.kind)
    )


def declare_parameters(state, function):
    """Returns the list for the definition, the list for a prototype, and the variables."""
    prefixed = [(qualifiers(state, parameter), parameter) for parameter in function.parameters]
    unnamed = [
        prefix + constants.type_name(state, parameter.kind) for prefix, parameter in prefixed
    ]
    named, variables = [], []
    for prefix, parameter in prefixed:
        # Compilers disagree on whether one parameter is in scope in the next, so none is used there.
        variable = Variable(
            state.new_name(), parameter.kind, is_readable=False, is_writable="const" not in prefix
        )
        named.append(prefix + constants.declarator(state, parameter.kind, variable.name))
        variables.append(state.declare(variable))
    empty = state.pick(["", "void"])
    return ", ".join(named) or empty, ", ".join(unnamed) or empty, variables


def function_body(state, function, variables):
    """Starts by writing each `out` parameter whole, and by copying each mediump one to highp."""
    pairs = list(zip(function.parameters, variables))
    for parameter, variable in pairs:
        variable.is_readable = parameter.direction != "out" and not parameter.is_mediump
    lines = []
    for parameter, variable in pairs:
        if parameter.direction == "out" or (parameter.direction == "inout" and state.chance(0.2)):
            # Translators treat the store of a constant apart.
            with state.setting(constant_only=state.chance(0.5)):
                source = declarations.full_value(state, variable.kind, 1)
            lines.append(f"{variable.name} = {source};")
            variable.is_readable = True
        elif parameter.is_mediump:
            copy = state.declare(Variable(state.new_name(), variable.kind))
            lines.append(f"{copy.kind.name} {copy.name} = {variable.name};")
    lines += statements.body(state, 2)
    if function.result or state.chance(0.2):
        lines += statements.return_statement(state)
    return lines


def function_definition(state, size):
    """Returns the lines of a prototype, if it has one, and the lines of the definition."""
    function = signature(state)
    result = constants.type_name(state, function.result) if function.result else "void"
    overloads = state.scopes[0].get(function.name, [])
    start = state.cost
    settings = {"function": function, "folds": state.chance(0.75), "cost_limit": start + size}
    with state.setting(**settings), state.scope():
        named, unnamed, variables = declare_parameters(state, function)
        lines = function_body(state, function, variables)
    function.cost = state.cost - start
    state.scopes[0][function.name] = overloads + [function]
    definition = statements.braces(f"{result} {function.name}({named})", lines)
    if state.chance(0.35):
        return [f"{result} {function.name}({state.pick([named, unnamed])});"], definition
    return [], definition


def call_unused_functions(state):
    lines = []
    for function in reversed(state.functions()):
        if not function.is_called:
            attempts = [(1, lambda state: statements.call_statement(state, function))] * 3
            lines += state.one_of(attempts + [(1e-9, lambda state: [])])
    return lines


def main_image(state, size):
    with state.setting(cost_limit=state.cost + size), state.scope():
        color = Variable(state.new_name(), Basic("float", 4), is_readable=False)
        state.output = state.declare(color)
        state.pinned_names.add(color.name)
        place = state.declare(Variable(state.new_name(), Basic("float", 2))).name
        pixel = state.pixel.name
        lines = [
            f"{pixel} = (int({place}.x) + 8 * int({place}.y) + 1) * {state.random.getrandbits(24) | 1};",
            f"{pixel} ^= {pixel} >> 11;",
            f"{state.hash.name} = uint({pixel});",
        ]
        lines += declarations.declaration(state)
        lines += call_unused_functions(state)
        state.cost_limit = state.cost + size
        lines += statements.sequence(state, 3, size // 10)
        lines += declarations.fold_scope(state, state.scopes[-1])
        lines += declarations.fold_scope(state, state.scopes[0])
        lines += statements.write_output(state)
    head = f"void mainImage(out vec4 {color.name}, {state.pick(['in ', ''])}vec2 {place})"
    return statements.braces(head, lines)


def write_program(state, size):
    state.hash = state.declare(Variable(state.pinned_name(), UINT, is_writable=False))
    state.pixel = state.declare(Variable(state.pinned_name(), INT, is_writable=False))
    lines = macros(state) + [f"uint {state.hash.name};", f"int {state.pixel.name};"]
    state.cost_limit = size // 3
    for _ in range(state.pick([0, 1, 1, 2])):
        lines += declarations.struct(state)
    for _ in range(state.random.randint(1, 3)):
        lines += declarations.declaration(state)
    functions = state.pick([0, 1, 1, 2, 2, 3])
    after_main = []
    for _ in range(functions):
        prototype, definition = function_definition(state, size // (2 * functions))
        lines += prototype
        if prototype:
            after_main += definition
        else:
            lines += definition
    return lines + main_image(state, size // 2) + after_main


def generate(seed, size=DEFAULT_SIZE):
    """The same seed and size give the same text, as long as shaders/host has the same names."""
    attempt = 0
    while True:
        try:
            return "\n".join(write_program(State(f"{seed}.{attempt}"), size)) + "\n"
        except Impossible:
            attempt += 1
