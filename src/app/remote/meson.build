# A library of its own, so that only these files see the optional dependencies.
liblo_dep = dependency('liblo', required: get_option('osc'))
rtmidi_dep = dependency('rtmidi', version: '>= 5.0.0', required: get_option('midi'))

remote_sources = files('bindings.c', 'inbox.c', 'midi.c', 'osc.c', 'osc_packet.c', 'target.c')
remote = static_library(
  'remote', remote_sources,
  c_args: [
    '-DGIM_HAVE_LIBLO=@0@'.format(liblo_dep.found().to_int()),
    '-DGIM_HAVE_RTMIDI=@0@'.format(rtmidi_dep.found().to_int()),
  ],
  include_directories: app_includes,
  implicit_include_directories: false,
  dependencies: [glib_dep, uv_dep, math_dep, liblo_dep, rtmidi_dep],
)
