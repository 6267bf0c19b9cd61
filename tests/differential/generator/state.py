"""What is in scope at the point being written, and what may be done there."""
import random
from contextlib import contextmanager
from dataclasses import dataclass, field

from . import words
from .datatypes import MATRICES, SCALARS, VECTORS, Array, Struct


class Impossible(Exception):
    """The form cannot be written here, for instance because a name that it needs is hidden."""


@dataclass(eq=False)
class Variable:
    name: str
    kind: object
    is_readable: bool = True
    is_writable: bool = True
    is_constant: bool = False
    value: object = None  # of a constant int, where it is known


@dataclass
class Parameter:
    kind: object
    direction: str  # "in", "out" or "inout"
    is_mediump: bool = False


@dataclass(eq=False)
class Function:
    name: str
    result: object  # None for void
    parameters: list
    reads: set = field(default_factory=set)  # the globals that it and its callees use
    writes: set = field(default_factory=set)
    cost: int = 0
    is_called: bool = False


class State:
    def __init__(self, seed):
        self.random = random.Random(seed)
        # Each maps a name to a Variable, a Struct, or a list of the overloads of a Function.
        self.scopes = [{}]
        self.used_names = set()
        self.pinned_names = set()  # never declared a second time
        # Mesa's parser, which tells types from variables, gives a loop no scope of its own. So no
        # struct is declared directly in one, or shares its name with a variable that is.
        self.is_loop_scope = False
        self.loop_names = set()
        self.struct_names = set()
        self.macros = {}  # names by purpose
        self.hash = None  # the global uint that all state is folded into
        self.pixel = None  # a global int that differs between neighbouring pixels

        # The variables used so far by the parts of this expression that are not ordered with the
        # part being written. One in `writes` may not be used, nor one in `reads` written.
        self.reads = set()
        self.writes = set()
        # Roughly the operations so far with every call inlined, which is what compile time follows.
        self.cost = 0
        self.cost_limit = 0

        self.function = Function(name="", result=None, parameters=[])
        self.folds = True  # whether this function may touch the hash
        self.output = None  # in mainImage, the colour
        self.enclosing = ()  # "loop" and "switch", outermost first
        self.constant_only = False
        self.effect_free = False

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, options):
        if not options:
            raise Impossible
        return self.random.choice(options)

    def one_of(self, forms, *arguments):
        """Tries (weight, function) pairs in a random order, until one is possible."""
        forms = [form for form in forms if form[0] > 0]
        while forms:
            (form,) = self.random.choices(forms, [weight for weight, _ in forms])
            cost = self.cost
            try:
                return form[1](self, *arguments)
            except Impossible:
                self.cost = cost
                forms.remove(form)
        raise Impossible

    @property
    def has_room(self):
        return self.cost < self.cost_limit

    @contextmanager
    def setting(self, **values):
        """Changes attributes for the length of a `with` block."""
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    def scope(self, of_loop=False):
        return self.setting(scopes=self.scopes + [{}], is_loop_scope=of_loop)

    def full_expression(self):
        return self.setting(reads=set(), writes=set())

    def in_order(self, *writers):
        """Calls writers of operands that the language orders, which may thus share variables."""
        texts, reads, writes = [], set(), set()
        for writer in writers:
            with self.setting(reads=set(self.reads), writes=set(self.writes)):
                texts.append(writer())
                reads |= self.reads
                writes |= self.writes
        self.reads |= reads
        self.writes |= writes
        return texts

    def note_read(self, variable):
        self.reads.add(variable)
        if variable in self.scopes[0].values():
            self.function.reads.add(variable)

    def note_write(self, variable):
        self.writes.add(variable)
        if variable in self.scopes[0].values():
            self.function.writes.add(variable)

    def visible(self, category):
        names = {name: entity for scope in self.scopes for name, entity in scope.items()}
        return [entity for entity in names.values() if isinstance(entity, category)]

    def readable(self):
        return [
            variable
            for variable in self.visible(Variable)
            if variable.is_readable and variable not in self.writes
            if variable.is_constant or not self.constant_only
        ]

    def writable(self):
        if self.constant_only or self.effect_free:
            return []
        return [v for v in self.readable() if v.is_writable and v not in self.reads]

    def functions(self):
        return [function for overloads in self.visible(list) for function in overloads]

    def call(self, built_in, *arguments):
        """A call of a built-in function, unless a declaration hides it."""
        if any(built_in in scope for scope in self.scopes):
            raise Impossible
        return f"{built_in}({', '.join(arguments)})"

    def declare(self, entity):
        self.scopes[-1][entity.name] = entity
        return entity

    def new_name(self, of_struct=False):
        """A name for the innermost scope. It often hides one from further out."""
        outer = [name for scope in self.scopes[:-1] for name in scope]
        taken = self.pinned_names | set(self.scopes[-1])
        if len(self.scopes) == 1:
            taken |= set(words.LOCAL_ONLY)
        if of_struct:
            taken |= self.loop_names
        if self.is_loop_scope:
            taken |= self.struct_names
        while True:
            name = self.pick(outer) if outer and self.chance(0.25) else words.pick(self.random)
            if name not in taken:
                break
        self.used_names.add(name)
        if of_struct:
            self.struct_names.add(name)
        if self.is_loop_scope:
            self.loop_names.add(name)
        return name

    def pinned_name(self):
        """A name that has only one meaning in the whole program."""
        while True:
            name = words.pick(self.random)
            if name not in self.used_names and words.can_name_macro(name):
                self.used_names.add(name)
                self.pinned_names.add(name)
                return name

    def any_type(self, most=16):
        """A type of at most that many scalars, preferring those that variables already have."""
        nameable = SCALARS + VECTORS + MATRICES + self.visible(Struct)
        present = [
            variable.kind
            for variable in self.visible(Variable)
            if getattr(variable.kind, "element", variable.kind) in nameable
        ]
        pools = [SCALARS, VECTORS, MATRICES, self.visible(Struct), present]
        while True:
            (pool,) = self.random.choices(pools, [5, 4, 1.5, 4, 4])
            kind = self.pick(pool or SCALARS)
            if not isinstance(kind, Array) and self.chance(0.25):
                kind = Array(kind, self.random.randint(1, 4))
            if kind.size <= most:
                return kind
