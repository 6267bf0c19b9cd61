replays = {}
foreach name : ['source', 'json', 'events', 'options', 'volume', 'spirv', 'language', 'osc']
  if get_option('fuzzers')
    executable('fuzz-' + name, name + '.c', dependencies: [app_dep, gimbal_dep], link_args: '-fsanitize=fuzzer')
  else
    replay = executable('replay-' + name, name + '.c', 'replay.c', dependencies: [app_dep, gimbal_dep])
    replays += {name: replay}
    test(name, replay, args: meson.current_source_dir() / 'inputs' / name, env: test_env, suite: 'fuzz', timeout: 120)
  endif
endforeach

if not get_option('fuzzers')
  prefixes = executable('prefixes-language', 'language.c', 'prefixes.c', dependencies: gimbal_dep)
  test('prefixes', prefixes, args: files('inputs/language/typed'), env: test_env, suite: 'fuzz', timeout: 300)
endif
