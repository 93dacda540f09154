tools_sources += files('copy.c', 'db.c', 'restore.c', 'verify.c')
