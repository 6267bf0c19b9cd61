engine_sources = []
engine_args = []
subdir('base')
subdir('glsl')
subdir('media')
subdir('playback')
subdir('project')
subdir('formats')
subdir('compile')
subdir('render')
subdir('inspect')
subdir('export')
subdir('exchange')
subdir('api')

window_sources = files('render/glfw_surface.c')
engine_deps = [
  glib_dep, uv_dep, jansson_dep, cglm_dep, glad_dep, glslang_dep, spirv_cross_dep, spng_dep,
  jpeg_dep, webp_dep, tiff_dep, exif_dep, stb_image_dep, tinyexr_dep, kissfft_dep,
  stb_headers_dep, math_dep, dependency('threads'),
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

program_sources = window_sources + files(
  'studio/actions.c',
  'studio/capture.c',
  'studio/clock.c',
  'studio/controls.c',
  'studio/editions.c',
  'studio/input.c',
  'studio/inspector.c',
  'studio/messages.c',
  'studio/overlay.c',
  'studio/present.c',
  'studio/readouts.c',
  'studio/reloader.c',
  'studio/speaker.c',
  'studio/studio.c',
  'studio/trial.c',
  'studio/watcher.c',
  'cli/arguments.c',
  'cli/bench.c',
  'cli/bundle.c',
  'cli/check.c',
  'cli/commands.c',
  'cli/driver_cache.c',
  'cli/driver_settings.c',
  'cli/eval.c',
  'cli/import.c',
  'cli/info.c',
  'cli/new.c',
  'cli/print.c',
  'cli/probe.c',
  'cli/render.c',
  'cli/run.c',
  'cli/test.c',
  'cli/test_report.c',
  'cli/uniforms.c',
  'cli/watchdog.c',
)
