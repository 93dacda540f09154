tools_sources += files('db.c', 'restore.c', 'verify.c')
