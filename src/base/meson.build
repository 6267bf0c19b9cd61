engine_sources += files(
  'arena.c',
  'base.c',
  'child.c',
  'cleanup.c',
  'diagnostics.c',
  'error.c',
  'file.c',
  'json.c',
  host_machine.system() == 'windows' ? 'os_windows.c' : 'os_posix.c',
  'output.c',
  'value.c',
)
