root = meson.project_source_root()
test_env = environment({'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'})

subdir('unit')

test('reference', write_reference, args: ['--check', root], suite: 'docs')

foreach game : ['config/games/starter', 'tests/games/drill', 'tests/games/rules']
  test(game.split('/')[-1], questd, args: ['test', root / game], env: test_env, suite: 'scenarios', timeout: 600)
endforeach

subdir('e2e')
