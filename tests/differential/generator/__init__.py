"""Seeded GLSL ES 3.00 programs that are valid, that end, and whose every pixel is defined.

`program.generate(seed)` is the entry. The other modules each write one part of the language, as
functions from a `State` to text. Three rules make the results comparable bit for bit:

- Every float that is stored is a multiple of 1/4 from -16 to 16. An expression leaves that range
  only by a few operations that cannot round, and is then brought back. Integers wrap.
- No variable is written in one part of an expression and used in another, unless the language
  orders the two. See `State.reads`.
- Every variable is written whole before it is read.
"""
