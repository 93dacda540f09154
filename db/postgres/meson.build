postgres_sources = files(
  'arrays.c',
  'deeds.c',
  'draft.c',
  'ledger.c',
  'link.c',
  'membership.c',
  'migrations.c',
  'reader.c',
  'reopen.c',
  'rolls.c',
  'rows.c',
  'schema.c',
  'secrets.c',
  'steward.c',
  'store.c',
)
if libpq.found()
  postgres_sources += files('libpq.c', 'session.c')
  # Its headers only: see libpq.h.
  db_needs += libpq.partial_dependency(compile_args: true, includes: true).as_system()
else
  postgres_sources += files('absent.c')
endif
