playground_files = custom_target(
  output: 'playground_files.c',
  depfile: 'playground_files.d',
  command: [find_program('embed_playground.py'), meson.project_source_root() / 'protocol/clients', '@OUTPUT@', '@DEPFILE@'],
)

net_needs = [config, save, protocol, libuv, websockets]
net_library = static_library(
  'net',
  files(
    'addresses.c',
    'admin.c',
    'admin_http.c',
    'archivist.c',
    'auth_ops.c',
    'character_ops.c',
    'connection.c',
    'dispatch.c',
    'downloads.c',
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
  playground_files,
  include_directories: includes,
  dependencies: net_needs,
)
net = declare_dependency(link_with: net_library, include_directories: includes, dependencies: net_needs)
