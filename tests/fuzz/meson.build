if not check.found()
  subdir_done()
endif

fuzz_needs = [check.partial_dependency(compile_args: true), tools]
fuzz_targets = static_library(
  'fuzz_targets',
  files(
    '../unit/support/chooser.c',
    '../unit/support/links.c',
    '../unit/support/moves.c',
    '../unit/support/requests.c',
    '../unit/support/soundness.c',
    'playing.c',
    'target.c',
    'targets/content.c',
    'targets/csv.c',
    'targets/formulas.c',
    'targets/journals.c',
    'targets/maps.c',
    'targets/requests.c',
    'targets/saves.c',
  ),
  c_args: '-DRICH_GAME_DIR="@0@"'.format(root / 'tests/unit/game'),
  dependencies: fuzz_needs,
)

replay = executable('replay', 'replay.c', link_with: fuzz_targets, dependencies: fuzz_needs)

foreach target : ['requests', 'formulas', 'content', 'csv', 'maps', 'saves', 'journals']
  kept = files('corpus' / target + '.txt')
  if import('fs').exists('faults' / target + '.txt')
    kept += files('faults' / target + '.txt')
  endif
  test('fuzz_' + target, replay, args: [target, kept], env: test_env, suite: 'fuzz', timeout: 600)
endforeach

# Only `./dev fuzz` builds this, with clang. It is declared in every build so that clang-tidy can read it.
executable(
  'fuzzer',
  files('libfuzzer.c', 'mutate.c'),
  link_with: fuzz_targets,
  link_args: '-fsanitize=fuzzer',
  dependencies: fuzz_needs,
  build_by_default: false,
)
