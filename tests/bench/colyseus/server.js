// The benchmark's two rooms on Colyseus. It prints its port and its versions when it is ready.
'use strict';
const http = require('node:http');
const { Room, Server } = require('@colyseus/core');
const { Encoder, StateView, schema } = require('@colyseus/schema');
const { WebSocketTransport } = require('@colyseus/ws-transport');
const { dependencies } = require('./package.json');

const OWNER = 1; // the tag of what only a player's own view holds
const PACE = 5;
const PING_MS = 20_000; // as questd's
const HATS = { hood: { wits: 3, vigor: 0, armor: 2 }, helm: { wits: 0, vigor: 4, armor: 9 } };

// One patch holds every view's part, and Colyseus warns if it has to grow the buffer.
Encoder.BUFFER_SIZE = 8 * 1024 * 1024;

const owned = (type) => ({ type, view: OWNER });
const Player = schema({
  name: 'string',
  x: 'float32',
  y: 'float32',
  facing: 'float32',
  toX: 'float32',
  toY: 'float32',
  speed: 'float32',
  start: 'uint32',
  health: 'uint32',
  maxHealth: 'uint32',
  hat: 'string',
  mana: owned('uint32'),
  maxMana: owned('uint32'),
  wits: owned('uint8'),
  vigor: owned('uint8'),
  armor: owned('uint8'),
  hatInBag: owned('string'),
});
const Town = schema({ players: { map: Player, view: true } });

class EchoRoom extends Room {
  onCreate() {
    this.onMessage('cast', (client, [id]) => client.send('ok', id));
  }
}

/** It makes the changes that questd's rules come to. Views are set once, since nobody leaves a group. */
class TownRoom extends Room {
  state = new Town();
  /** @type {Map<number, import('@colyseus/core').Client[]>} */
  groups = new Map();

  onCreate() {
    for (const deed of ['cast', 'move', 'equip']) {
      this.onMessage(deed, (client, [id, ...given]) => {
        this[deed](client.userData, ...given);
        client.send('ok', id);
      });
    }
  }

  /**
   * @param {import('@colyseus/core').Client} client
   * @param {{index: number, group: number, x: number, y: number}} seat
   */
  onJoin(client, { index, group, x, y }) {
    const player = new Player({ name: `Adept ${index}`, x, y, speed: 0, health: 9e8, mana: 9e8 });
    client.userData = { player };
    this.equip(client.userData, 'hood');
    this.state.players.set(client.sessionId, player);
    client.view = new StateView();
    client.view.add(player);
    client.view.add(player, OWNER);
    const others = this.groups.get(group) ?? [];
    for (const other of others) {
      other.view.add(player);
      client.view.add(other.userData.player);
    }
    this.groups.set(group, [...others, client]);
  }

  /** @typedef {{player: InstanceType<typeof Player>, arrival?: NodeJS.Timeout}} Seat */

  /** @param {Seat} seat */
  cast({ player }) {
    player.health -= 10;
    player.mana -= 3;
  }

  /**
   * @param {Seat} seat
   * @param {number} x
   * @param {number} y
   */
  move(seat, x, y) {
    const { player } = seat;
    const now = Math.floor(this.clock.elapsedTime);
    if (player.speed) {
      const gone = (PACE * (now - player.start)) / 1000;
      player.x += gone * Math.cos(player.facing);
      player.y += gone * Math.sin(player.facing);
    }
    player.assign({ facing: Math.atan2(y - player.y, x - player.x), toX: x, toY: y, speed: PACE, start: now });
    clearTimeout(seat.arrival);
    const ms = (1000 * Math.hypot(x - player.x, y - player.y)) / PACE;
    seat.arrival = setTimeout(() => player.assign({ x, y, speed: 0 }), ms);
  }

  /**
   * @param {Seat} seat
   * @param {keyof HATS} hat
   */
  equip({ player }, hat) {
    const [wits, vigor, armor] = [12 + HATS[hat].wits, 12 + HATS[hat].vigor, 6 + HATS[hat].armor];
    const hatInBag = hat === 'hood' ? 'helm' : 'hood';
    player.assign({ hat, hatInBag, wits, vigor, armor, maxHealth: 9e8 + vigor * 10, maxMana: 9e8 + wits * 5 });
  }
}

const listener = http.createServer();
const server = new Server({ transport: new WebSocketTransport({ server: listener, pingInterval: PING_MS }), greet: false });
server.define('echo', EchoRoom);
server.define('town', TownRoom);
server.listen(0, '127.0.0.1').then(() => {
  console.log(`${listener.address().port} Colyseus ${dependencies['@colyseus/core']} on Node ${process.versions.node}`);
});
