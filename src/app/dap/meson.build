app_sources += files(
  'adapter.c',
  'breakpoint.c',
  'launch.c',
  'running.c',
  'sources.c',
  'stepper.c',
  'variables.c',
)
