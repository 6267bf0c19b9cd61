engine_sources += files(
  'assertions.c',
  'golden.c',
  'test_run.c',
)
