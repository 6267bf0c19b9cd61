engine_sources += files(
  'camera.c',
  'describe.c',
  'events.c',
  'options.c',
  'playback.c',
  'view.c',
)
