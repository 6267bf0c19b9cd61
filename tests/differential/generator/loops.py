"""Every form of loop. Each returns a list of lines.

A loop ends because it has a counter that nothing else writes, which steps on every turn even if
that turn ends in `continue`. The number of turns is at most 5 and mostly depends on the pixel."""
from . import constants, declarations, statements
from .datatypes import BOOL, FLOAT, INT, UINT
from .expressions import bare, condition, effect, varying_int
from .state import Variable


def new_counter(state, kind=INT):
    """Its name is never hidden, so that the loop's own text can use it anywhere."""
    name = state.new_name()
    state.pinned_names.add(name)
    return state.declare(Variable(name, kind, is_writable=False)).name


def turns(state):
    """An int from 0 to 4, which may change between turns."""
    if state.chance(0.25):
        return constants.known_int(state, state.random.randint(0, 4))
    with state.full_expression():
        return f"({varying_int(state, 1)} & 3)"


def with_second_test(state, test):
    if state.chance(0.75):
        return test
    with state.full_expression():
        return f"{test} && {condition(state, 1)}"


def step(state, counter):
    text = state.pick(
        [f"{counter}++", f"++{counter}", f"{counter} += 1", f"{counter} = {counter} + 1"]
    )
    if state.chance(0.2):
        with state.full_expression():
            text += ", " + bare(effect(state, 1))
    return text


def loop_body(state, depth):
    """The body of `for` and `while` shares the scope of the loop's head."""
    with state.setting(enclosing=state.enclosing + ("loop",)):
        return statements.body(state, depth - 1)


def loop_with(state, head, depth):
    if state.chance(0.15):
        return [f"{head} {statements.simple(state)[0]}"]
    return statements.braces(head, loop_body(state, depth))


def counted_for(state, depth):
    counter = new_counter(state)
    test = with_second_test(state, f"{counter} < {turns(state)}")
    return loop_with(state, f"for (int {counter} = 0; {test}; {step(state, counter)})", depth)


def other_counter_for(state, depth):
    kind = state.pick([FLOAT, UINT])
    start = f"{kind.name}({turns(state)})"
    counter = new_counter(state, kind)
    rest = f"> 0.; {counter} -= .75" if kind == FLOAT else f"!= 0u; {counter}--"
    return loop_with(state, f"for ({kind.name} {counter} = {start}; {counter} {rest})", depth)


def declared_condition(state, test):
    name = state.new_name()
    state.declare(Variable(name, BOOL))
    return f"bool {name} = {test}"


def stepping_test(state, counter):
    """A test that also steps the counter, and may leave a trace of it in another variable.

    The trace is computed from a value that the same turn then changes. A driver that goes on
    computing for a pixel which has left the loop gives it away there."""
    outer = state.scopes[-2]
    # The limit may not read what the test writes, nor what those names hide.
    with state.setting(scopes=state.scopes[:-2] + [dict.fromkeys(outer)] + state.scopes[-1:]):
        limit = turns(state)
    test = state.pick([f"{counter}++ < {limit}", f"++{counter} <= {limit}"])
    traces = [name for name in outer if name != counter]
    if not traces:
        return test
    return f"({traces[0]} = ({counter} + 3) * ({counter} + 7), {test})"


def top_tested(state, counter, depth):
    test = with_second_test(state, stepping_test(state, counter))
    if state.chance(0.35):
        test = declared_condition(state, test)
    head = state.pick([f"while ({test})", f"while ({test})", f"for (; {test};)"])
    return loop_with(state, head, depth)


def assigned_for(state, counter, depth):
    test = f"{counter} < {turns(state)}"
    next_turn = step(state, counter)
    start = state.pick(["", f"{counter} = 0", f"{counter} = -1"])
    return loop_with(state, f"for ({start}; {test}; {next_turn})", depth)


def do_while(state, counter, depth):
    test = with_second_test(state, stepping_test(state, counter))
    if state.chance(0.15):
        return [f"do {statements.simple(state)[0]} while ({test});"]
    return statements.braces("do", loop_body(state, depth), f"while ({test});")


def do_once(state, _counter, depth):
    return statements.braces("do", loop_body(state, depth), "while (false);")


def endless(state, counter, depth):
    """Only a `break` ends it."""
    true = constants.always_true(state)
    head, tail = state.pick(
        [
            ("for (;;)", ""),
            (f"for (; {true};)", ""),
            (f"while ({true})", ""),
            ("do", f"while ({true});"),
        ]
    )
    before = statements.simple(state) if state.chance(0.5) else []
    leave = f"if (!({stepping_test(state, counter)})) break;"
    return statements.braces(head, before + [leave] + loop_body(state, depth), tail)


def endless_for(state, depth):
    counter = new_counter(state)
    test = state.pick(["", constants.always_true(state)])
    head = f"for (int {counter} = 0; {test}; {step(state, counter)})"
    leave = f"if ({counter} >= {turns(state)}) break;"
    return statements.braces(head, [leave] + loop_body(state, depth))


def with_outer_counter(state, depth):
    counter = new_counter(state)
    # A compiler rearranges the first turn of a loop whose start it knows.
    start = state.pick(["0", f"{state.pixel.name} & 1"])
    head = [f"int {counter} = {start};"]
    if state.chance(0.6):
        head.append(f"int {new_counter(state)} = 0;")

    def scoped(form):
        def write(state):
            with state.scope(of_loop=True):
                return form(state, counter, depth)

        return write

    forms = [(3, top_tested), (1, assigned_for), (3, do_while), (0.5, do_once), (3, endless)]
    lines = state.one_of([(weight, scoped(form)) for weight, form in forms])
    lines += declarations.fold_scope(state, state.scopes[-1])
    return statements.braces("", head + lines)


def loop(state, depth):
    state.cost += 8
    (form,) = state.random.choices(
        [counted_for, other_counter_for, endless_for, with_outer_counter], [3, 1, 1, 7]
    )
    scope = state.scope(of_loop=form is not with_outer_counter)
    with state.setting(pinned_names=set(state.pinned_names)), scope:
        return form(state, depth)
