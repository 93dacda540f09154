embed = find_program('embed.py')
foreach site : ['console', 'playground']
  net_sources += custom_target(
    output: site + '_files.c',
    depfile: site + '_files.d',
    command: [embed, site, meson.project_source_root() / 'protocol/clients', '@OUTPUT@', '@DEPFILE@'],
  )
endforeach

net_sources += files('admin_http.c')
