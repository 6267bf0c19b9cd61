engine_sources += files(
  'hints.c',
  'host_uniforms.c',
  'input.c',
  'media_files.c',
  'models.c',
  'override.c',
  'parameters.c',
  'project.c',
  'size_formula.c',
  'test_plan.c',
  'vr.c',
)
