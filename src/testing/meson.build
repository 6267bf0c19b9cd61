engine_sources += files(
  'assertions.c',
  'golden.c',
  'precision.c',
  'self_test.c',
  'test_run.c',
  'test_trace.c',
)
