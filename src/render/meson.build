engine_sources += files(
  'draw.c',
  'feed.c',
  'gpu.c',
  'mesh.c',
  'parameters.c',
  'program.c',
  'scene.c',
  'session.c',
  'sound.c',
  'stage.c',
  'texture.c',
  'tuning.c',
)
