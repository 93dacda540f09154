net_needs = [config, save, protocol, libuv, openssl, websockets]
net_sources = []
subdir('console')
subdir('custody')
subdir('edge')
subdir('logins')
subdir('masters')
subdir('metrics')
subdir('nodes')
subdir('social')
subdir('webhooks')

net_library = static_library(
  'net',
  files(
    'admin.c',
    'archivist.c',
    'character_ops.c',
    'connection.c',
    'dispatch.c',
    'hub.c',
    'ledger_ops.c',
    'names.c',
    'passwords.c',
    'realm.c',
    'recorder.c',
    'reload_job.c',
    'reloader.c',
    'view_ops.c',
    'watcher.c',
  ),
  net_sources,
  include_directories: includes,
  dependencies: net_needs,
)
net = declare_dependency(link_with: net_library, include_directories: includes, dependencies: net_needs)
