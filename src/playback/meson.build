engine_sources += files(
  'apply.c',
  'camera.c',
  'camera_path.c',
  'describe.c',
  'event.c',
  'event_text.c',
  'look.c',
  'playback.c',
  'preset.c',
  'script.c',
  'settings.c',
  'view.c',
)
