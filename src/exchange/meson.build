engine_sources += files(
  'bundle.c',
  'examples.c',
  'file_set.c',
  'bundle_source.c',
  'import.c',
)
