# The program is a client of the public API. Its include path holds no header of the engine.
app_sources = window_sources + files(
  'advice.c',
  'edit_event.c',
  'error_list.c',
  'framing.c',
  'library_copies.c',
  'own_path.c',
  'standard_input.c',
  'watcher.c',
  'cli/arguments.c',
  'cli/bench.c',
  'cli/bundle.c',
  'cli/check.c',
  'cli/commands.c',
  'cli/documents.c',
  'cli/driver_settings.c',
  'cli/eval.c',
  'cli/import.c',
  'cli/info.c',
  'cli/json.c',
  'cli/line_list.c',
  'cli/new.c',
  'cli/options.c',
  'cli/print.c',
  'cli/probe.c',
  'cli/render.c',
  'cli/run.c',
  'cli/run_report.c',
  'cli/self_test.c',
  'cli/test.c',
  'cli/test_coverage.c',
  'cli/test_document.c',
  'cli/test_files.c',
  'cli/test_messages.c',
  'cli/test_pool.c',
  'cli/test_progress.c',
  'cli/test_report.c',
  'cli/trace.c',
  'cli/trace_filter.c',
  'cli/trace_json.c',
  'cli/trace_table.c',
  'cli/trace_target.c',
  'cli/trace_text.c',
  'cli/test_runner.c',
  'cli/test_worker.c',
  'cli/uniforms.c',
  'cli/watchdog.c',
)
subdir('dap')
subdir('lsp')
subdir('studio')

app_includes = include_directories('.', '../include', '../base/include')
subdir('remote')
app_deps = [glib_dep, uv_dep, jansson_dep, math_dep, glfw_dep, imgui_dep, portaudio_dep]
app = static_library(
  'app', app_sources,
  include_directories: app_includes,
  implicit_include_directories: false,
  dependencies: app_deps,
  link_with: [remote, engine],
)
app_dep = declare_dependency(link_with: app, include_directories: app_includes, dependencies: app_deps)
app_main = [files('cli/main.c')]
if host_machine.system() == 'windows'
  app_main += import('windows').compile_resources('windows.rc', depend_files: 'windows.manifest')
  # Every thread gets the 8 MiB of stack that it has on Linux.
  app_dep = declare_dependency(dependencies: app_dep, link_args: '-Wl,--stack,8388608')
endif
