net_needs = [config, save, protocol, libuv, websockets]
net_library = static_library(
  'net',
  files(
    'addresses.c',
    'admin.c',
    'admin_http.c',
    'auth_ops.c',
    'catalog_http.c',
    'character_ops.c',
    'connection.c',
    'dispatch.c',
    'hub.c',
    'ledger_ops.c',
    'listeners.c',
    'names.c',
    'passwords.c',
    'realm.c',
    'recorder.c',
    'reload_job.c',
    'reloader.c',
    'view_ops.c',
    'watcher.c',
    'websocket.c',
  ),
  include_directories: includes,
  dependencies: net_needs,
)
net = declare_dependency(link_with: net_library, include_directories: includes, dependencies: net_needs)
