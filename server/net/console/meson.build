playground_files = custom_target(
  output: 'playground_files.c',
  depfile: 'playground_files.d',
  command: [find_program('embed.py'), meson.project_source_root() / 'protocol/clients', '@OUTPUT@', '@DEPFILE@'],
)

net_sources += [files('admin_http.c'), playground_files]
