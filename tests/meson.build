root = meson.project_source_root()
test_env = environment({'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'})

subdir('unit')

test('reference', write_reference, args: ['--check', root], suite: 'docs')

# A game is a folder that has a tests/ folder. After adding one, run `meson setup --reconfigure`.
found = run_command('find', root / 'config/games', root / 'tests/games', '-type', 'd', '-name', 'tests', '-prune', check: true)
foreach folder : found.stdout().strip().split('\n')
  game = import('fs').parent(folder)
  name = game.split('/games/')[-1].replace('/', '_')
  test(name, questd, args: ['test', game], env: test_env, suite: 'scenarios', timeout: 600)
endforeach

subdir('e2e')
subdir('faults')
subdir('fuzz')
