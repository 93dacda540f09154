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
  'audit',
  'backups',
  'battles',
  'build_changes',
  'catalog',
  'chat',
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
  'known_faults',
  'ledger',
  'limits',
  'maps',
  'movement',
  'play',
  'playground_files',
  'quest_changes',
  'random_battles',
  'random_economy',
  'random_play',
  'random_reloads',
  'reload',
  'reload_state',
  'replay',
  'schema',
  'scripts',
  'service',
  'sim',
  'starter_playthrough',
  'tactics_run',
  'things',
  'tutorial',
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

foreach topic : ['any_engine', 'js_conformance', 'js_package', 'js_sdk']
  test(topic, node, args: files(topic + '.test.js'), depends: questd, env: e2e_env, suite: 'clients', timeout: 600)
endforeach

# Sanitizers would show nothing new of these clients, and dotnet and a browser are slow.
if get_option('b_sanitize') == 'none'
  foreach topic : ['csharp', 'godot_addon', 'godot_conformance', 'playground']
    test(topic, node, args: files(topic + '.test.js'), depends: questd, env: e2e_env, suite: 'clients', timeout: 900)
  endforeach
endif
