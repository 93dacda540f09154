node = find_program('node', required: get_option('tests'))
if not node.found()
  subdir_done()
endif

disk_faults = shared_module(
  'disk_faults',
  'support/disk_faults.c',
  override_options: ['b_sanitize=none', 'b_lto=false'],
)

e2e_env = test_env
e2e_env.set('QUESTD', questd.full_path())
e2e_env.set('QUESTD_BUILD', meson.project_build_root())
e2e_env.set('QUESTD_DISK_FAULTS', disk_faults.full_path())
# Where Debian keeps ws, which only Debian's own Node finds unaided.
e2e_env.append('NODE_PATH', '/usr/share/nodejs')

foreach topic : [
  'accounts',
  'admin',
  'backups',
  'build_changes',
  'battles',
  'chat',
  'audit',
  'catalog',
  'cli',
  'config',
  'content_changes',
  'crash',
  'database',
  'design',
  'docs',
  'drops',
  'files',
  'game_ops',
  'gate',
  'half_a_trade',
  'install',
  'item_changes',
  'keys',
  'ledger',
  'known_faults',
  'limits',
  'maps',
  'movement',
  'play',
  'quest_changes',
  'random_battles',
  'random_economy',
  'random_play',
  'schema',
  'random_reloads',
  'reload',
  'reload_state',
  'replay',
  'scripts',
  'tutorial',
  'service',
  'starter_playthrough',
  'sim',
  'tactics_run',
  'things',
  'verify',
  'views',
  'wire',
]
  test(
    topic,
    node,
    args: files(topic + '.test.js'),
    depends: [questd, disk_faults],
    env: e2e_env,
    suite: 'e2e',
    timeout: 600,
  )
endforeach
