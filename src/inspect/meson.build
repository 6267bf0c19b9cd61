engine_sources += files(
  'assertions.c',
  'cost.c',
  'eval.c',
  'golden.c',
  'heat_map.c',
  'nan.c',
  'probe.c',
  'records.c',
  'test_program.c',
  'test_run.c',
  'test_survey.c',
  'uniforms.c',
)
