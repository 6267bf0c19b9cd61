engine_sources += files(
  'base.c',
  'child.c',
  'cleanup.c',
  'error.c',
  'file.c',
  'json.c',
  'os_posix.c',
  'output.c',
  'value.c',
)
