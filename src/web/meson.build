engine_sources += files(
  'credits.c',
  'html.c',
  'media.c',
  'page.c',
  'passes.c',
  'start.c',
  'uniforms.c',
)
