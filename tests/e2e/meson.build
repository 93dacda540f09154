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
  'build_changes',
  'battles',
  'chat',
  'catalog',
  'cli',
  'config',
  'content_changes',
  'crash',
  'database',
  'docs',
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
  'playground_files',
  'quest_changes',
  'random_battles',
  'random_economy',
  'random_play',
  'scripts',
  'service',
  'starter_playthrough',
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

foreach topic : ['any_engine', 'js_conformance', 'js_package', 'js_sdk']
  test(topic, node, args: files(topic + '.test.js'), depends: questd, env: e2e_env, suite: 'clients', timeout: 600)
endforeach

# Sanitizers would show nothing new of the C# SDK, and dotnet is slow.
if get_option('b_sanitize') == 'none'
  test('csharp', node, args: files('csharp.test.js'), depends: questd, env: e2e_env, suite: 'clients', timeout: 900)
endif

# The page is the same in every build, and a browser is slow, so the sanitized build leaves it out.
if get_option('b_sanitize') == 'none'
  test('playground', node, args: files('playground.test.js'), depends: questd, env: e2e_env, suite: 'clients', timeout: 900)
endif

# Likewise the Godot addon, whose engine runs in a browser.
if get_option('b_sanitize') == 'none'
  foreach topic : ['godot_addon', 'godot_conformance']
    test(topic, node, args: files(topic + '.test.js'), depends: questd, env: e2e_env, suite: 'clients', timeout: 900)
  endforeach
endif
