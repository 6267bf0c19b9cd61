engine_sources += files(
  'calls.c',
  'colors.c',
  'comments.c',
  'complete.c',
  'describe.c',
  'directives.c',
  'index.c',
  'occurrences.c',
  'outline.c',
  'references.c',
  'scope.c',
)
