# A file for each host's conventions. They are tried in this order, and the last takes any file.
formats = [
  'model',
  'shadertoy',
  'isf',
  'transition',
  'bonzomatic',
  'ghostty',
  'vscode',
  'glslviewer',
  'twigl',
  'sandbox',
  'glsl',
]

engine_sources += files('channel_directives.c', 'directives.c', 'format.c', 'shadertoy_json.c')
engine_sources += files('isf_header.c', 'wrapper.c')
engine_sources += files('nvidia_dialect.c')
engine_sources += files('glslviewer_inputs.c', 'glslviewer_scene.c', 'glslviewer_uniforms.c')
format_list = ''
foreach name : formats
  engine_sources += files(name + '.c')
  format_list += 'GIM_FORMAT(@0@)'.format(name)
endforeach
engine_args += '-DGIM_FORMAT_LIST=' + format_list
