"""The types of GLSL ES 3.00, without samplers."""
from dataclasses import dataclass

VECTOR_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b"}


@dataclass(frozen=True)
class Basic:
    """A scalar, vector or matrix."""

    scalar: str
    rows: int = 1
    columns: int = 1

    @property
    def size(self):
        return self.rows * self.columns

    @property
    def is_matrix(self):
        return self.columns > 1

    @property
    def name(self):
        if self.is_matrix:
            is_square = self.rows == self.columns
            return f"mat{self.rows}" if is_square else f"mat{self.columns}x{self.rows}"
        return self.scalar if self.rows == 1 else f"{VECTOR_PREFIXES[self.scalar]}vec{self.rows}"

    def of(self, scalar):
        """The same shape with another kind of component."""
        return Basic(scalar, self.rows, self.columns)

    @property
    def component(self):
        return Basic(self.scalar)


@dataclass(eq=False)
class Struct:
    """Two structs are the same type only if they come from the same declaration."""

    name: str
    fields: list  # of (name, type)

    @property
    def size(self):
        return sum(kind.size for _, kind in self.fields)


@dataclass(frozen=True)
class Array:
    element: object  # never an array
    length: int

    @property
    def size(self):
        return self.element.size * self.length


FLOAT = Basic("float")
INT = Basic("int")
UINT = Basic("uint")
BOOL = Basic("bool")
SCALARS = [FLOAT, INT, UINT, BOOL]
VECTORS = [Basic(scalar, rows) for scalar in VECTOR_PREFIXES for rows in (2, 3, 4)]
MATRICES = [Basic("float", rows, columns) for columns in (2, 3, 4) for rows in (2, 3, 4)]


def element_of(kind):
    """What an array holds, or else the type itself."""
    return kind.element if isinstance(kind, Array) else kind


def is_made_of(kind, *scalars):
    return isinstance(kind, Basic) and kind.scalar in scalars


def parts(kind):
    """The types that one index or field name leads to."""
    if isinstance(kind, Struct):
        return [field for _, field in kind.fields]
    if isinstance(kind, Array):
        return [kind.element]
    if kind.is_matrix:
        return [Basic("float", kind.rows)]
    return [kind.component] if kind.rows > 1 else []


def can_swizzle(kind, wanted, distinct):
    """With `distinct`, no component may be named twice, as in an l-value."""
    if not isinstance(kind, Basic) or not is_made_of(wanted, kind.scalar):
        return False
    if kind.is_matrix or wanted.is_matrix or kind.rows == 1:
        return False
    return wanted.rows <= kind.rows or not distinct


def holds(kind, wanted, distinct=False):
    """Whether indices, field names and swizzles lead from `kind` to `wanted`."""
    if kind == wanted or can_swizzle(kind, wanted, distinct):
        return True
    return any(holds(part, wanted, distinct) for part in parts(kind))
