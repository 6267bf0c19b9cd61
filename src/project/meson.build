engine_sources += files(
  'directives.c',
  'load_glsl.c',
  'load_json.c',
  'media_files.c',
  'override.c',
  'project.c',
  'toy.c',
)
