engine_sources += files(
  'condition.c',
  'directive.c',
  'lexer.c',
  'macros.c',
  'operators.c',
  'outline.c',
  'preprocess.c',
  'range.c',
  'scopes.c',
  'source.c',
  'statements.c',
  'unit.c',
)
