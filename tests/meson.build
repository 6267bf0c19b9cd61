test_env = environment({
  'GIMBAL': gimbal.full_path(),
  'GIMBAL_BUILD': meson.project_build_root(),
  'GIMBAL_SANITIZE': get_option('b_sanitize'),
  'GIMBAL_HEADLESS': use_egl ? 'egl' : 'glfw',
  'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache',
  'PYTHONDONTWRITEBYTECODE': '1',
  # meson would have freed memory overwritten, which makes a crash of a race in Mesa 22. See limits.md.
  'MALLOC_PERTURB_': '0',
  'G_SLICE': 'always-malloc',
  'TSAN_OPTIONS': 'halt_on_error=1:suppressions="@0@"'.format(meson.current_source_dir() / 'races.supp'),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1:exitcode=99',
  # gcc 12's leak checker crashes now and then on the driver's thread-local storage.
  'ASAN_OPTIONS': 'exitcode=99:intercept_tls_get_addr=0',
})

# Runs a cmocka program or the GLSL tests, and holds the results against known_failures.txt.
judge = find_program('known_failures.py')

foreach name : [
  'source', 'playback', 'encoder', 'model', 'api', 'api_no_gl', 'api_session', 'api_explore', 'look',
  'api_history',
]
  unit = executable('test-' + name, 'unit' / name + '.c', dependencies: [gimbal_dep, cmocka_dep])
  test(name, judge, args: [name + '.c', unit], env: test_env, suite: 'unit', timeout: 120)
endforeach

foreach name : ['quirks', 'records', 'driver_glsl', 'nan_payloads', 'self_test', 'bands']
  unit = executable('test-' + name, 'unit' / name + '.c', dependencies: [gimbal_dep, cmocka_dep])
  examples = name == 'driver_glsl' ? [meson.project_source_root() / 'shaders/examples'] : []
  test(name, judge, args: [name + '.c', unit, examples], env: test_env, suite: 'unit', timeout: 300)
endforeach

foreach name : ['clock', 'overlay_layout', 'pacing', 'watcher', 'window_input']
  unit = executable('test-' + name, 'unit' / name + '.c', dependencies: [app_dep, cmocka_dep])
  test(name, judge, args: [name + '.c', unit], env: test_env, suite: 'unit', timeout: 120)
endforeach

test('self-test', judge, args: ['-', gimbal, 'info', '--check', '--tap'],
     env: test_env, suite: 'glsl', timeout: 300)
test('goldens', judge, args: ['-', gimbal, 'test', '--tap', meson.current_source_dir() / 'glsl'],
     env: test_env, suite: 'glsl', timeout: 300)

# LD_AUDIT is glibc's. It loads this apart from the program, and so apart from any sanitizer.
driver_spy = []
if host_machine.system() == 'linux'
  driver_spy = shared_module('driver-spy', 'driver_spy.c', glad_headers,
                             include_directories: glad_includes, override_options: ['b_sanitize=none'])
endif

foreach suite, names : {
  'cli': [
    'advice',
    'bonzomatic',
    'constants',
    'counts',
    'dap',
    'debugging',
    'devices',
    'dialect',
    'directives',
    'encoders',
    'engine',
    'errors',
    'examples',
    'exchange',
    'explore',
    'export',
    'glslviewer',
    'gpu',
    'install',
    'isf',
    'jobs',
    'known_failures',
    'limits',
    'loop',
    'lsp',
    'lsp_protocol',
    'media',
    'models',
    'names',
    'optimizer',
    'outputs',
    'packages',
    'page',
    'passes',
    'paths',
    'pictures',
    'playback',
    'presets',
    'show',
    'testing',
    'trace',
    'trace_values',
    'unused',
    'values',
    'web_hosts',
  ],
  'web': [
    'page_input',
    'page_pictures',
  ],
  'window': [
    'reload',
    'numbers',
    'input',
    'exploring',
    'overlay',
    'keep',
    'layout',
    'camera_panel',
    'inspector',
    'desktop',
    'slow_and_reset',
    'refine',
    'time',
    'preview',
  ],
}
  foreach name : names
    test(name, pytest,
         args: ['-q', '-p', 'no:cacheprovider', files(suite / 'test_' + name + '.py')],
         depends: [gimbal, libgimbal, manuals, driver_spy], env: test_env, suite: suite, timeout: 600)
  endforeach
endforeach

# The program as it is built with -Dosc=disabled -Dmidi=disabled.
gimbal_no_remote = executable('gimbal-no-remote', app_main, remote_sources, dependencies: app_dep,
                              c_args: ['-DGIM_HAVE_LIBLO=0', '-DGIM_HAVE_RTMIDI=0'])
foreach name, is_built : {'remote': true, 'osc': liblo_dep.found(), 'midi': rtmidi_dep.found()}
  if is_built
    test(name, pytest, args: ['-q', '-p', 'no:cacheprovider', files('window/test_' + name + '.py')],
         depends: [gimbal, gimbal_no_remote], env: test_env, suite: 'window', timeout: 600)
  endif
endforeach

test('uniforms-page', find_program(meson.project_source_root() / 'scripts/uniforms.py'),
     args: [gimbal, '--check'], env: test_env, suite: 'cli')

executable('bench-adjustable', 'bench/adjustable.c', dependencies: app_dep)
executable('bench-api', 'bench/api.c', dependencies: gimbal_dep)
executable('bench-encoders', 'bench/encoders.c', dependencies: gimbal_dep)
executable('bench-passes', 'bench/passes.c', dependencies: gimbal_dep)

subdir('parity')
subdir('fuzz')
subdir('differential')
