engine_sources += files(
  'capture.c',
  'destination.c',
  'encoder.c',
  'export.c',
  'frames.c',
  'job.c',
  'overwrite.c',
  'soundtrack.c',
)
