// The C# SDK: the shared conformance cases, its own checks, its example, and what the compiler makes of a game's ids.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { conform } = require('../../protocol/clients/conformance/run');
const { ROOT, Server, questd, writeGame } = require('./support/server');

const SDK = path.join(ROOT, 'protocol/clients/csharp');
const DOTNET = path.join(SDK, 'Tests~/dotnet');
const STARTER = path.join(ROOT, 'config/games/starter');
const built = (name) => path.join(SDK, `.artifacts/bin/${name}/release/${name}.dll`);
const run = (args, cwd) => spawnSync(DOTNET, args, { encoding: 'utf8', timeout: 500_000, cwd });

function dotnet(...args) {
  const { status, stdout, stderr } = run(args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** Compiles files with the starter game's ids, as C# 9 for .NET Standard. Returns each complaint's place and code. */
function compile(files) {
  const [, version, sdks] = dotnet('--list-sdks').trim().split('\n').at(-1).match(/^(\S+) \[(.*)\]$/);
  const all = { ...files, 'Game.cs': questd(['types', STARTER, '--language', 'csharp']).stdout };
  const { status, stdout, stderr } = run([path.join(sdks, version, 'Roslyn/bincore/csc.dll'), '-nologo', '-target:library',
    '-langversion:9', `-reference:${path.join(sdks, version, 'ref/netstandard.dll')}`, `-reference:${built('Questd')}`,
    ...Object.keys(all)], writeGame(all));
  const complaints = [...stdout.matchAll(/^(\S+)\((\d+),\d+\): \w+ (CS\d+)/gm)].map(([, file, line, code]) => `${file}:${line} ${code}`);
  assert.ok(status === 0 || complaints.length, stdout + stderr);
  return complaints.sort();
}

function declareTests() {
  dotnet();
  for (const [name, failure] of dotnet(built('Tests'), 'checks').trim().split('\n').map((line) => JSON.parse(line)))
    test(name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase(), () => assert.equal(failure, null));

  test('the example plays the starter game', async (t) => {
    const server = await Server.start(t, { 'game.dir': STARTER, 'server.clock': 'real' });
    const output = dotnet(built('Example'), server.gameUrl);
    assert.match(output, /^Connecting\nOnline\nPlaying \w.*\nWalked from .*\nGuest\d+: Hello!\nRefused: .+\nClosed .*\n$/);
    const [from, to] = [...output.matchAll(/\(([\d.]+),/g)].map(([, x]) => Number(x));
    assert.equal(to - from, 1);
  });

  test('a mistyped ability, a bare string or an id of another kind does not compile', () => {
    const source = `using Questd.Game; using Questd.Ops; class Uses { object[] all = {
      new Cast(Abilities.Firebolt), new Equip(Items.IronHelm),
      new Cast(Abilities.Firebol),
      new Cast("firebolt"),
      new Cast(Items.IronHelm),
    }; }`;
    assert.deepEqual(compile({ 'Uses.cs': source }), ['Uses.cs:3 CS0117', 'Uses.cs:4 CS1503', 'Uses.cs:5 CS1503']);
  });

  test("the manual's Unity script compiles, given a stand-in for the engine", () => {
    const [, script] = fs.readFileSync(path.join(ROOT, 'docs/sdk-csharp.md'), 'utf8').match(/^```csharp\n(.*?)^```$/ms);
    const engine = `namespace UnityEngine {
      public class MonoBehaviour { public Transform transform; }
      public class Transform { public Vector3 position; }
      public struct Vector3 { public Vector3(float x, float y, float z) {} }
      public static class Application { public static string persistentDataPath; }
      public static class Debug { public static void Log(object message) {} } }`;
    assert.deepEqual(compile({ 'Player.cs': script, 'Engine.cs': engine }), []);
  });

  conform([DOTNET, built('Tests'), 'driver']);
}

if (spawnSync('dotnet', ['--list-sdks']).stdout?.length) declareTests();
else test('the C# SDK', { skip: 'no .NET SDK is on the PATH' }, () => {});
