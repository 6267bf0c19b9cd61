engine_sources += files(
  'apply.c',
  'camera.c',
  'describe.c',
  'event.c',
  'event_text.c',
  'playback.c',
  'script.c',
  'settings.c',
  'view.c',
)
