net_sources += files(
  'account_export.c',
  'admin_ops.c',
  'custody.c',
  'deleting.c',
  'export_file.c',
  'exporting.c',
  'player_ops.c',
  'renaming.c',
  'restoring.c',
)
