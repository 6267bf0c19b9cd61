engine_sources += files(
  'condition.c',
  'lexer.c',
  'macros.c',
  'operators.c',
  'outline.c',
  'preprocess.c',
  'scopes.c',
  'source.c',
)
