check = dependency('check', version: '>= 0.13', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

unit = executable(
  'unit',
  files(
    'containers.c',
    'content_errors.c',
    'content_mutations.c',
    'declarations.c',
    'drops.c',
    'formula_errors.c',
    'formulas.c',
    'frames.c',
    'ids.c',
    'json.c',
    'main.c',
    'numbers.c',
    'patches.c',
    'properties/copies.c',
    'properties/invariants.c',
    'properties/refusals.c',
    'properties/saves.c',
    'properties/stepping.c',
    'stats.c',
    'store.c',
    'support/fixtures.c',
    'support/formula_game.c',
    'support/links.c',
    'support/moves.c',
    'support/play.c',
    'support/soundness.c',
    'support/suite.c',
    'timers.c',
  ),
  c_args: '-DRICH_GAME_DIR="@0@"'.format(meson.current_source_dir() / 'game'),
  dependencies: [check, base, content, game, db, save, protocol, net, tools],
)

# The same names as in main.c.
foreach suite : [
  'numbers',
  'json',
  'containers',
  'timers',
  'formulas',
  'formula_errors',
  'content_errors',
  'content_mutations',
  'declarations',
  'stats',
  'drops',
  'patches',
  'frames',
  'store',
  'ids',
  'copies',
  'refusals',
  'saves',
  'stepping',
  'invariants',
]
  test(suite, unit, args: suite, suite: 'unit', timeout: 600, env: {'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'})
endforeach
