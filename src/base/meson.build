engine_sources += files(
  'base.c',
  'error.c',
  'file.c',
  'json.c',
  'leftovers.c',
  'value.c',
)
