engine_sources = []
engine_args = []
subdir('base')
subdir('glsl')
subdir('media')
subdir('playback')
subdir('project')
subdir('formats')
subdir('compile')
subdir('analysis')
subdir('render')
subdir('session')
subdir('language')
subdir('inspect')
subdir('export')
subdir('testing')
subdir('exchange')
subdir('web')

window_sources = files('base/glfw_surface.c')
engine_deps = [
  glib_dep, uv_dep, jansson_dep, cglm_dep, glad_dep, glslang_dep, spirv_cross_dep, spng_dep,
  jpeg_dep, webp_dep, tiff_dep, exif_dep, stb_image_dep, tinyexr_dep, kissfft_dep,
  isal_dep, deflate_dep, assimp_dep, stb_headers_dep, math_dep, dependency('threads'),
]
if use_egl
  engine_sources += files('render/headless_egl.c')
else
  engine_sources += files('render/headless_glfw.c') + window_sources
  engine_deps += glfw_dep
  window_sources = []
endif

embedded = custom_target(
  output: 'embedded.c',
  depfile: 'embedded.d',
  command: [python, files('../scripts/embed.py'), meson.project_source_root(), '@OUTPUT@', '@DEPFILE@'],
)

engine_includes = include_directories('.', 'include', 'base/include')
engine = static_library(
  'engine', engine_sources, embedded,
  c_args: engine_args,
  include_directories: engine_includes,
  dependencies: engine_deps,
  gnu_symbol_visibility: 'hidden',
)
gimbal_dep = declare_dependency(
  link_with: engine, include_directories: engine_includes, dependencies: engine_deps)

subdir('app')
