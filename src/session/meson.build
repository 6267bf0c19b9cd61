engine_sources += files(
  'adjustable.c',
  'check.c',
  'compile.c',
  'context.c',
  'draw.c',
  'expression.c',
  'live.c',
  'lone_file.c',
  'read.c',
  'settings.c',
  'shader.c',
  'texture.c',
)
