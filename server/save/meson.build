save_needs = [game, db, sodium]
save_library = static_library(
  'save',
  files(
    'account.c',
    'character_read.c',
    'character_write.c',
    'credentials.c',
    'items.c',
    'journal.c',
    'progress.c',
    'request_keys.c',
    'rewind.c',
    'rewriting.c',
    'snapshot.c',
    'standing.c',
    'state.c',
    'transfer.c',
    'transfer_actors.c',
    'variables.c',
    'vault.c',
  ),
  include_directories: includes,
  dependencies: save_needs,
)
save = declare_dependency(link_with: save_library, include_directories: includes, dependencies: save_needs)
