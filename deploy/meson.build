install_data('service.conf', install_dir: data_dir)
install_data('questd.sysusers', install_dir: 'lib/sysusers.d', rename: 'questd.conf')
install_man('questd.1')
configure_file(
  input: 'questd.service.in',
  output: 'questd.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system',
)
install_data('alerts.yml', install_dir: data_dir)
