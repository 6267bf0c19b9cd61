parity_args = [
  '-DLIBRARY_DIR="@0@"'.format(meson.project_source_root() / 'shaders'),
  '-DPARITY_DIR="@0@"'.format(meson.current_source_dir()),
]
parity_deps = [gimbal_dep, cglm_dep, cmocka_dep]

parity = static_library(
  'parity',
  'answers.c', 'compare.c', 'domain.c', 'gpu.c', 'library.c',
  'reference_camera.c', 'reference_ray.c', 'reference_rotation.c', 'reference_transform.c',
  'table.c', 'traps.c', 'value.c',
  c_args: parity_args,
  dependencies: parity_deps,
)

foreach name : ['library', 'mutations', 'outline']
  program = executable(
    'test_' + name, 'test_' + name + '.c',
    c_args: parity_args,
    dependencies: parity_deps,
    link_with: parity,
  )
  test('parity-' + name, judge, args: ['test_' + name + '.c', program],
       env: test_env, suite: 'parity', timeout: 180)
endforeach

test(
  'library-reference',
  find_program(meson.project_source_root() / 'scripts' / 'reference.py'),
  args: '--check',
  suite: 'parity',
)
