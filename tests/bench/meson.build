executable(
  'questd-bench',
  files(
    'floor.c',
    'load.c',
    'main.c',
    'measures.c',
    'players.c',
    'report.c',
    'rig.c',
    'single_commit.c',
  ),
  dependencies: [base, sqlite],
)
