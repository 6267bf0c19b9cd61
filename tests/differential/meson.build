differential_runner = executable('differential-runner', 'runner.c', dependencies: [app_dep, gimbal_dep])

test('differential', pytest,
     args: ['-q', '-p', 'no:cacheprovider', files('test_differential.py')],
     depends: differential_runner, env: test_env, suite: 'differential', timeout: 900)

if not get_option('fuzzers')
  test('valid-spirv', pytest,
       args: ['-q', '-p', 'no:cacheprovider', files('test_spirv.py')],
       depends: replays['spirv'], env: test_env, suite: 'differential', timeout: 900)
endif
