config_needs = [base, inih, sodium]
config_library = static_library(
  'config',
  files(
    'admin_token.c',
    'config.c',
    'networks.c',
    'origins.c',
    'secret_file.c',
    'settings.c',
  ),
  include_directories: includes,
  dependencies: config_needs,
)
config = declare_dependency(link_with: config_library, include_directories: includes, dependencies: config_needs)
