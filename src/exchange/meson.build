engine_sources += files(
  'bundle.c',
  'bundle_source.c',
  'examples.c',
  'exchange.c',
  'file_set.c',
  'import.c',
  'unused.c',
)
