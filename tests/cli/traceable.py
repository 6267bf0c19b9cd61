"""Random programs, each with the trace that it must give.

The steps are worked out here in Python, and never by gimbal. Every value is a small multiple of a
half, so that each driver computes it exactly.
"""
import copy
import random
from dataclasses import dataclass, field

PRELUDE = ["struct Item { int count; vec2 place; float weights[3]; };"]
ZERO = {
    "int": 0,
    "float": 0.0,
    "vec3": [0.0] * 3,
    "mat2": [[0.0] * 2, [0.0] * 2],
    "int[4]": [0] * 4,
    "Item": {"count": 0, "place": [0.0] * 2, "weights": [0.0] * 3},
}
# The way from a variable to each of its scalars: a member's name, or the length of what is indexed.
SCALARS = {
    "int": [("int", [])],
    "float": [("float", [])],
    "vec3": [("float", [3])],
    "mat2": [("float", [2, 2])],
    "int[4]": [("int", [4])],
    "Item": [("int", ["count"]), ("float", ["place", 2]), ("float", ["weights", 3])],
}


class Leave(Exception):
    """A break, a continue or a return."""


@dataclass
class Run:
    steps: list = field(default_factory=list)
    values: dict = field(default_factory=dict)  # every name is used once in a program

    def note(self, line, function, *written):
        values = {name: copy.deepcopy(self.values[name]) for name in written}
        self.steps.append({"line": line, "function": function, "values": values})


@dataclass
class Function:
    name: str
    parameters: list  # of (name, type): an int, and one that is inout
    line: int
    body: object


class Program:
    """Each method writes some GLSL, and returns a function that does the same to a Run."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = list(PRELUDE)
        self.count = 0
        self.functions = []
        self.function = ""
        self.scope = [("total", "Item")]
        self.write("Item total;")
        for _ in range(3):
            self.define()
        self.function = "mainImage"
        self.entry = self.write("void mainImage(out vec4 o, vec2 p) {")
        self.start = self.write("int x = int(p.x);")
        self.scope.append(("x", "int"))
        self.body = self.block(8, depth=0, in_loop=False)
        self.write("}")
        self.source = "\n".join(self.lines) + "\n"

    def trace(self, x, y):
        run = Run(values={"total": copy.deepcopy(ZERO["Item"]), "x": x})
        run.values |= {"o": [0.0] * 4, "p": [x + 0.5, y + 0.5]}
        run.note(self.entry, "mainImage", "o", "p")
        run.note(self.start, "mainImage", "x")
        self.body(run)
        return run.steps

    def write(self, text):
        self.lines.append(text)
        return len(self.lines)

    def name(self, prefix="v"):
        self.count += 1
        return f"{prefix}{self.count}"

    def place(self, kind, may_be_counter):
        """A scalar in some variable: its text, the variable, and a function that gives its keys."""
        choices = [
            (name, way)
            for name, held in self.scope
            for scalar, way in SCALARS[held]
            if scalar == kind and (may_be_counter or not name.startswith("i"))
        ]
        name, way = self.random.choice(choices)
        text, keys = name, [lambda run: name]
        for step in way:
            if isinstance(step, str):
                text += f".{step}"
                keys.append(lambda run, member=step: member)
            else:
                index, key = self.index(step)
                text += f"[{index}]"
                keys.append(key)
        return text, name, lambda run: [key(run) for key in keys]

    def index(self, length):
        integers = [name for name, held in self.scope if held == "int"]
        if self.random.random() < 0.5 or not integers:
            fixed = self.random.randrange(length)
            return fixed, lambda run: fixed
        name = self.random.choice(integers)
        return f"{name} % {length}", lambda run: run.values[name] % length

    def operand(self, kind):
        if self.random.random() < 0.25:
            value = self.random.randrange(9) if kind == "int" else self.random.randrange(9) / 2
            return str(value), lambda run: value
        text, _, keys = self.place(kind, may_be_counter=True)

        def read(run):
            value = run.values
            for key in keys(run):
                value = value[key]
            return value

        return text, read

    def expression(self, kind):
        (a, first), (b, second) = self.operand(kind), self.operand("int")
        if kind == "int":
            return f"({a} * 3 + {b} + 1) & 15", lambda run: (first(run) * 3 + second(run) + 1) & 15
        return f"mod({a} + float({b}) * .5, 16.)", lambda run: (first(run) + second(run) / 2) % 16

    def condition(self):
        text, value = self.expression("int")
        return f"({text}) < 8", lambda run: value(run) < 8

    def declaration(self):
        name, held = self.name(), self.random.choice(list(ZERO))
        line, function = self.write(f"{held} {name};"), self.function
        self.scope.append((name, held))

        def perform(run):
            run.values[name] = copy.deepcopy(ZERO[held])
            run.note(line, function, name)

        return perform

    def assign(self, kind, value_text, value, written=()):
        text, name, keys = self.place(kind, may_be_counter=False)
        line, function = self.write(f"{text} = {value_text};"), self.function

        def perform(run):
            *way, last = keys(run)
            result = value(run)
            holder = run.values
            for key in way:
                holder = holder[key]
            holder[last] = result
            run.note(line, function, *written, name)

        return perform

    def assignment(self):
        kind = self.random.choice(["int", "float"])
        return self.assign(kind, *self.expression(kind))

    def call(self):
        callee = self.random.choice(self.functions)
        (number, _), (shared, held) = callee.parameters
        names = [name for name, each in self.scope if each == held]
        if not names:
            return self.assignment()
        name, (text, argument) = self.random.choice(names), self.expression("int")

        def perform(run):
            run.values[number] = argument(run)
            run.values[shared] = copy.deepcopy(run.values[name])
            run.note(callee.line, callee.name, number, shared)
            try:
                callee.body(run)
            except Leave:
                run.values[name] = run.values[shared]
            return run.values["return"]

        return self.assign("float", f"{callee.name}({text}, {name})", perform, written=[name])

    def leave(self, word):
        text, value = self.expression("float") if word == "return" else ("", None)
        line, function = self.write(f"{word} {text};"), self.function

        def perform(run):
            if value:
                run.values["return"] = value(run)
            run.note(line, function, *["return"] * bool(value))
            raise Leave(word)

        return perform

    def branch(self, depth, in_loop):
        text, holds = self.condition()
        words = ["break", "continue"] * in_loop + ["return"] * (self.function != "mainImage")
        if words and self.random.random() < 0.4:
            line = self.write(f"if ({text})")
            first, second = self.leave(self.random.choice(words)), lambda run: None
        else:
            line = self.write(f"if ({text}) {{")
            first = self.block(2, depth + 1, in_loop)
            self.write("} else")
            second = self.assignment()
        function = self.function

        def perform(run):
            run.note(line, function)
            (first if holds(run) else second)(run)

        return perform

    def loop(self, depth):
        name, count, function = self.name("i"), self.random.randrange(1, 4), self.function
        form = self.random.choice(["for", "while", "do"])
        declared = None if form == "for" else self.write(f"int {name} = 0;")
        header = {
            "for": f"for (int {name} = 0; {name} < {count}; {name}++) {{",
            "while": f"while ({name}++ < {count}) {{",
            "do": "do {",
        }
        line = self.write(header[form])
        self.scope.append((name, "int"))
        body = self.block(3, depth + 1, in_loop=True)
        self.scope.pop()
        last = self.write(f"}} while (++{name} < {count});" if form == "do" else "}")

        def perform(run):
            run.values[name] = 0
            if declared:
                run.note(declared, function, name)
            run.values[name] = int(form == "while")
            run.note(line, function, *[name] * (form != "do"))
            for _ in range(count):
                try:
                    body(run)
                except Leave as leave:
                    if leave.args == ("break",):
                        return
                    if leave.args == ("return",):
                        raise
                run.values[name] += 1
                run.note(last if form == "do" else line, function, name)

        return perform

    def statement(self, depth, in_loop):
        choices = [self.declaration, self.assignment, self.assignment]
        choices += [self.call] * bool(self.functions)
        if depth < 2:
            choices += [lambda: self.branch(depth, in_loop), lambda: self.loop(depth)]
        return self.random.choice(choices)()

    def block(self, length, depth, in_loop, ending=None):
        outer = list(self.scope)
        statements = [self.statement(depth, in_loop) for _ in range(length)]
        if ending:
            statements.append(self.leave(ending))
        self.scope = outer
        return lambda run: [statement(run) for statement in statements]

    def define(self):
        self.function = self.name("f")
        parameters = [(self.name(), "int"), (self.name(), self.random.choice(["Item", "vec3"]))]
        (number, _), (shared, held) = parameters
        line = self.write(f"float {self.function}(int {number}, inout {held} {shared}) {{")
        self.scope += parameters
        body = self.block(4, depth=0, in_loop=False, ending="return")
        del self.scope[-2:]
        self.write("}")
        self.functions.append(Function(self.function, parameters, line, body))
