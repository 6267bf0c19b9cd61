engine_sources += files(
  'condition.c',
  'lexer.c',
  'macros.c',
  'outline.c',
  'preprocess.c',
  'scopes.c',
  'source.c',
)
