db_needs = [base, sqlite, threads]
subdir('postgres')
db_library = static_library(
  'db',
  files(
    'census.c',
    'migrations.c',
    'moving.c',
    'past.c',
    'reader.c',
    'records.c',
    'sql.c',
    'sqlite/backups.c',
    'sqlite/copy.c',
    'sqlite/counters.c',
    'sqlite/draft.c',
    'sqlite/file.c',
    'sqlite/ledger.c',
    'sqlite/purge.c',
    'sqlite/reader.c',
    'sqlite/restore.c',
    'sqlite/store.c',
    'sqlite/wal.c',
    'verify.c',
    'worker.c',
  ),
  postgres_sources,
  include_directories: includes,
  dependencies: db_needs,
)
db = declare_dependency(link_with: db_library, include_directories: includes, dependencies: db_needs)
