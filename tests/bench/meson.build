executable(
  'questd-bench',
  files(
    'bags.c',
    'barrage.c',
    'bystanders.c',
    'floor.c',
    'load.c',
    'main.c',
    'measures.c',
    'players.c',
    'report.c',
    'rig.c',
    'simulation.c',
    'single_commit.c',
  ),
  dependencies: [base, game, sqlite],
)
