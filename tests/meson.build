cmocka_dep = dependency('cmocka')

test_env = environment({
  'GIMBAL': gimbal.full_path(),
  'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache',
})

if import('fs').exists('parity/meson.build')
  subdir('parity')
endif
