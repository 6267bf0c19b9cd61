engine_sources += files(
  'bundle.c',
  'examples.c',
  'file_set.c',
  'flatten.c',
  'import.c',
)
