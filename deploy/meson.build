install_data('service.conf', install_dir: data_dir)
install_data('questd.service', install_dir: 'lib/systemd/system')
