engine_sources += files(
  'area.c',
  'cost.c',
  'eval.c',
  'expression.c',
  'heat_map.c',
  'nan.c',
  'prints.c',
  'probe.c',
  'replay.c',
  'trace.c',
  'variables.c',
  'watch.c',
)
