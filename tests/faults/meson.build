if not node.found()
  subdir_done()
endif

vfs_faults = shared_module(
  'vfs_faults',
  'vfs_faults.c',
  dependencies: sqlite,
  override_options: ['b_sanitize=none', 'b_lto=false'],
)

faults_env = e2e_env
faults_env.set('QUESTD_VFS_FAULTS', vfs_faults.full_path())
# A start costs several times as much under sanitizers, so there they try every seventh fault.
faults_env.set('STRIDE', get_option('b_sanitize') == 'none' ? '1' : '7')

foreach topic : ['bad_disk', 'migrations', 'nth_call']
  test(
    topic,
    node,
    args: files(topic + '.test.js'),
    depends: [questd, disk_faults, vfs_faults],
    env: faults_env,
    suite: 'faults',
    timeout: 900,
  )
endforeach
