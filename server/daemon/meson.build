daemon_needs = [net, systemd]
daemon_library = static_library(
  'daemon',
  files(
    'loop.c',
    'rounds.c',
    'serve.c',
    'storage.c',
    'systemd.c',
  ),
  include_directories: includes,
  dependencies: daemon_needs,
  c_args: [
    '-DQUESTD_DATA_DIR="@0@"'.format(get_option('prefix') / data_dir),
    systemd.found() ? '-DHAVE_LIBSYSTEMD' : [],
  ],
)
daemon = declare_dependency(link_with: daemon_library, include_directories: includes, dependencies: daemon_needs)
