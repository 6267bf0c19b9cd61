engine_sources += files(
  'destination.c',
  'encoder.c',
  'export.c',
  'job.c',
  'overwrite.c',
  'readback.c',
  'sampler.c',
  'soundtrack.c',
)
