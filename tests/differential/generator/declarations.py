"""Declarations of variables and structs, and the folding of values into the hash.

Each function returns a list of lines. A name is declared only once nothing more can fail."""
from . import constants, words
from .datatypes import FLOAT, INT, Array, Basic, Struct, element_of
from .expressions import bare, value
from .state import Impossible, Variable


def full_value(state, kind, depth=2):
    with state.full_expression():
        return bare(value(state, kind, depth))


def initialiser(state, kind, is_constant):
    with state.setting(constant_only=is_constant or len(state.scopes) == 1):
        return full_value(state, kind)


def variable_of(state, kind, is_constant=False):
    """The initialiser still sees what the new name is about to hide."""
    name = state.new_name()
    head = "const " * is_constant + constants.precision(state, kind)
    head += constants.declarator(state, kind, name, unsized=state.chance(0.3))
    line = f"{head} = {initialiser(state, kind, is_constant)};"
    state.declare(Variable(name, kind, is_writable=not is_constant, is_constant=is_constant))
    return [line]


def initialised(state):
    return variable_of(state, state.any_type(), is_constant=state.chance(0.2))


def known_constant(state):
    number = state.random.randint(1, 6)
    name = state.new_name()
    line = f"const int {name} = {constants.known_int(state, number)};"
    state.declare(Variable(name, INT, is_writable=False, is_constant=True, value=number))
    return [line]


def several(state):
    """One declaration of several names, of which only some are arrays."""
    element = element_of(state.any_type(most=4))
    head = constants.type_name(state, element)
    declarators = []
    for _ in range(state.random.randint(2, 3)):
        kind = Array(element, 2) if state.chance(0.3) else element
        name = state.new_name()
        suffix = constants.array_suffix(state, kind, unsized=state.chance(0.5))
        try:
            declarators.append(f"{name}{suffix} = {initialiser(state, kind, is_constant=False)}")
        except Impossible:
            if not declarators:
                raise
            break
        state.declare(Variable(name, kind))
    return [f"{head} {', '.join(declarators)};"]


def assigned_later(state):
    kind = state.any_type()
    variable = Variable(state.new_name(), kind, is_readable=False)
    head = constants.declarator(state, kind, variable.name)
    with state.scope():
        state.declare(variable)
        source = full_value(state, kind)
    variable.is_readable = True
    state.declare(variable)
    return [f"{head};", f"{variable.name} = {source};"]


def low_precision(state):
    """A value passes through a variable that can just hold it, and no arithmetic is done there."""
    qualifier, kind = state.pick([("mediump", FLOAT), ("mediump", INT), ("lowp", INT)])
    kind = Basic(kind.scalar, state.random.randint(1, 4))
    source = full_value(state, kind, 1)
    if kind.scalar == "int":
        source = f"({source}) & 127"
    lines = []
    for precision in ("highp", qualifier, "highp"):
        variable = Variable(state.new_name(), kind, is_readable=precision == "highp")
        lines.append(f"{precision} {kind.name} {variable.name} = {source};")
        source = state.declare(variable).name
    return lines


def struct(state):
    fields = {}
    members = []
    for _ in range(state.random.randint(1, 3)):
        kind = state.any_type(most=6)
        name = words.pick(state.random)
        if name not in fields and name not in state.pinned_names:
            state.used_names.add(name)
            fields[name] = kind
            members.append(
                constants.precision(state, kind) + constants.declarator(state, kind, name)
            )
    if not fields:
        raise Impossible
    kind = state.declare(Struct(state.new_name(of_struct=True), list(fields.items())))
    text = f"struct {kind.name} {{ {'; '.join(members)}; }}"
    if state.chance(0.4):
        name = state.new_name()
        try:
            text += f" {name} = {initialiser(state, kind, is_constant=False)}"
        except Impossible:
            return [text + ";"]
        state.declare(Variable(name, kind))
    return [text + ";"]


def declaration(state):
    is_local = len(state.scopes) > 1
    forms = [
        (8, initialised),
        (1.5, known_constant),
        (1.5, several),
        (0.7 * (not state.is_loop_scope), struct),
        (1.5 * is_local, assigned_later),
        (0.5 * is_local, low_precision),
    ]
    return state.one_of(forms)


def as_uints(text, kind):
    """One uint for each scalar or vector in a value. They use no name that could be hidden."""
    if isinstance(kind, Struct):
        return [term for name, part in kind.fields for term in as_uints(f"{text}.{name}", part)]
    if isinstance(kind, Array):
        return [t for i in range(kind.length) for t in as_uints(f"{text}[{i}]", kind.element)]
    if kind.is_matrix:
        column = Basic("float", kind.rows)
        return [t for i in range(kind.columns) for t in as_uints(f"{text}[{i}]", column)]
    components = [text] if kind.rows == 1 else [f"{text}.{c}" for c in "xyzw"[: kind.rows]]
    weighted = list(zip(components, (1, 7, 53, 379)))
    if kind.scalar == "float":
        return ["uint(int(" + " + ".join(f"{c} * {4 * w}." for c, w in weighted) + "))"]
    return [" + ".join(f"uint({c}) * {w}u" if w > 1 else f"uint({c})" for c, w in weighted)]


def fold_terms(state, terms):
    with state.full_expression():
        state.note_read(state.hash)
        state.note_write(state.hash)
    name = state.hash.name
    if "fold" in state.macros:
        return [f"{state.macros['fold']}({term});" for term in terms]
    return [f"{name} = {name} * 16777619u + {term};" for term in terms]


def fold_scope(state, scope):
    """Folds the variables of a scope that can be seen from here."""
    if not state.folds:
        return []
    terms = []
    with state.full_expression():
        for variable in state.readable():
            if variable in scope.values() and variable not in (state.hash, state.pixel):
                state.note_read(variable)
                state.cost += variable.kind.size
                terms += as_uints(variable.name, variable.kind)
    return fold_terms(state, terms)
