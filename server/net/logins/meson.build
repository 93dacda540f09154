net_sources += files('auth_ops.c', 'jwt.c', 'login.c', 'password_ops.c')
