"""Statements other than loops. Each function returns a list of lines."""
from . import constants, declarations, loops
from .datatypes import INT, UINT
from .expressions import bare, call, callable_functions, condition, effect, varying_int
from .state import Impossible, Variable


def indent(lines):
    return ["    " + line for line in lines]


def braces(head, lines, tail=""):
    return [f"{head} {{".lstrip(), *indent(lines), f"}} {tail}".rstrip()]


def full_condition(state, depth=2):
    with state.full_expression():
        return bare(condition(state, depth), keep_comma=False)


def sequence(state, depth, count):
    """Statements in the current scope. There is always one, and more while there is room."""
    lines = statement(state, depth)
    for _ in range(count - 1):
        if state.has_room:
            lines += statement(state, depth)
    return lines


def body(state, depth):
    """The rest of the current scope, ending with the folding of its variables."""
    lines = sequence(state, depth, state.random.randint(1, 3))
    return lines + declarations.fold_scope(state, state.scopes[-1])


def block(state, depth):
    with state.scope():
        return body(state, depth)


def expression_statement(state, _depth=0):
    with state.full_expression():
        return [bare(effect(state, 2), keep_comma=False) + ";"]


def mark(state, _depth=0):
    """Records in the hash that this point was reached."""
    if not state.folds:
        return [";"]
    state.cost += 1
    return declarations.fold_terms(state, [f"{state.random.randint(1, 999)}u"])


def simple(state):
    """One line, which needs no braces."""
    return state.one_of([(3, expression_statement), (1, mark)])


def call_statement(state, function):
    """Calls the function with new variables for what it writes, and folds everything."""
    with state.scope():
        lines = []
        for parameter in function.parameters:
            if parameter.direction != "in":
                lines += declarations.variable_of(state, parameter.kind)
        result = Variable(state.new_name(), function.result)
        head = constants.declarator(state, result.kind, result.name) if result.kind else None
        with state.full_expression():
            if function not in callable_functions(state):
                raise Impossible
            text = call(state, function, 1)
        if head:
            state.declare(result)
        lines.append(f"{head} = {text};" if head else f"{text};")
        return braces("", lines + declarations.fold_scope(state, state.scopes[-1]))


def write_output(state):
    """A float holds each half of the hash exactly."""
    name = state.hash.name
    return [f"{state.output.name} = vec4({name} >> 16, {name} & 0xffffu, 0, 1);"]


def return_statement(state):
    if state.output:
        return write_output(state) + ["return;"]
    if state.function.result is None:
        return ["return;"]
    return [f"return {declarations.full_value(state, state.function.result)};"]


def can_continue(state):
    """Mesa's compiler, which both drivers share, loses a `continue` inside two switches."""
    return "loop" in state.enclosing and state.enclosing[-2:] != ("switch", "switch")


def jump(state, _depth):
    test = full_condition(state, 1)
    forms = [
        (3 * bool(state.enclosing), lambda state: ["break;"]),
        (3 * can_continue(state), lambda state: ["continue;"]),
        (1, return_statement),
    ]
    lines = simple(state) if state.chance(0.4) else []
    lines += state.one_of(forms)
    return [f"if ({test}) {lines[0]}"] if len(lines) == 1 else braces(f"if ({test})", lines)


def if_chain(state, depth):
    heads = [f"if ({full_condition(state)})"]
    heads += [f"else if ({full_condition(state, 1)})" for _ in range(state.pick([0, 0, 0, 1, 2]))]
    heads += ["else"] * state.chance(0.5)
    lines = []
    for head in heads:
        if state.chance(0.3):
            lines.append(f"{head} {simple(state)[0]}")
        else:
            lines += braces(head, block(state, depth - 1))
    return lines


def dangling_else(state, _depth):
    outer, inner = full_condition(state, 1), full_condition(state, 1)
    return [f"if ({outer}) if ({inner}) {simple(state)[0]} else {simple(state)[0]}"]


def case_label(state, kind, number):
    text = constants.known_int(state, number)
    return f"case {text}:" if kind == INT else f"case uint({text}):"


def switch(state, depth):
    kind = state.pick([INT, INT, UINT])
    with state.full_expression():
        selector = f"{varying_int(state, 2)} & 3"
    lowest = state.pick([0, -2]) if kind == INT else 0
    selector = f"({selector}) - {-lowest}" if kind == INT else f"uint({selector})"
    numbers = state.random.sample(range(lowest, lowest + 5), state.random.randint(1, 3))
    labels = [case_label(state, kind, number) for number in numbers]
    if state.chance(0.7):
        labels.insert(state.random.randint(0, len(labels)), "default:")
    lines = []
    with state.setting(enclosing=state.enclosing + ("switch",)):
        for label in labels:
            lines.append(label)
            if label != labels[-1] and state.chance(0.2):
                continue
            forms = [(2, lambda state, _: simple(state)), (2, nested_block), (1, jump)]
            lines += indent(state.one_of(forms, depth))
            if state.chance(0.55):
                lines += indent(
                    ["continue;" if can_continue(state) and state.chance(0.3) else "break;"]
                )
    return braces(f"switch ({selector})", lines)


def nested_block(state, depth):
    return braces("", block(state, depth - 1))


def statement(state, depth):
    nests = depth > 0 and state.has_room
    forms = [
        (6, expression_statement),
        (3, lambda state, _: declarations.declaration(state)),
        (0.5, mark),
        (4 if state.enclosing else 0.7, jump),
        (0.3, dangling_else),
        (3 * nests, if_chain),
        (2.5 * nests, switch),
        (5 * (nests and state.enclosing.count("loop") < 2), loops.loop),
        (0.5 * nests, nested_block),
    ]
    return state.one_of(forms, depth)
