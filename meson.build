project(
  'gimbal', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  subproject_dir: 'third_party/fallbacks',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
python = import('python').find_installation()
use_egl = get_option('headless') == 'egl' or (
  get_option('headless') == 'auto' and host_machine.system() == 'linux')

portaudio_dep = dependency('portaudio-2.0', required: get_option('sound'))

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLFW_INCLUDE_NONE',
  '-DGIM_VERSION="@0@"'.format(meson.project_version()),
  '-DGIM_HAVE_PORTAUDIO=@0@'.format(portaudio_dep.found().to_int()),
  '-Wshadow',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  # Callbacks have fixed signatures.
  '-Wno-unused-parameter',
  language: 'c',
)

subdir('third_party')
subdir('src')

gimbal = executable(
  'gimbal', app_main,
  implicit_include_directories: false,
  dependencies: app_dep,
  install: true,
)

libgimbal = shared_library(
  'gimbal',
  link_whole: engine,
  dependencies: engine_deps,
  link_args: cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'src/session/exports.map'),
  link_depends: 'src/session/exports.map',
  version: meson.project_version(),
  install: true,
)
install_subdir('src/include/gimbal', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  name: 'gimbal',
  description: 'Draws and inspects GLSL shaders without a display',
  libraries: ['-L${libdir}', '-lgimbal'],
)
install_subdir('shaders/gimbal', install_dir: get_option('datadir') / 'gimbal/include')
install_subdir('shaders/examples', install_dir: get_option('datadir') / 'gimbal')
subdir('docs')

cmocka_dep = dependency('cmocka', required: get_option('tests'))
# The distribution's own, which sees the distribution's Python packages.
pytest = find_program('pytest-3', 'pytest', required: get_option('tests'))
if cmocka_dep.found() and pytest.found()
  subdir('tests')
endif
