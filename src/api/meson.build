engine_sources += files(
  'gimbal.c',
)
