net_sources += files(
  'action_ops.c',
  'admission.c',
  'audit.c',
  'grants.c',
  'lookup_ops.c',
  'notices.c',
  'recovery_ops.c',
  'sanctions.c',
)
