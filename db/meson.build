db_needs = [base, sqlite, threads]
subdir('postgres')
db_library = static_library(
  'db',
  files(
    'migrations.c',
    'records.c',
    'sql.c',
    'sqlite/backups.c',
    'sqlite/census.c',
    'sqlite/copy.c',
    'sqlite/counters.c',
    'sqlite/file.c',
    'sqlite/ledger.c',
    'sqlite/past.c',
    'sqlite/purge.c',
    'sqlite/restore.c',
    'sqlite/store.c',
    'sqlite/verify.c',
    'sqlite/wal.c',
    'thread.c',
    'worker.c',
  ),
  postgres_sources,
  include_directories: includes,
  dependencies: db_needs,
)
db = declare_dependency(link_with: db_library, include_directories: includes, dependencies: db_needs)
