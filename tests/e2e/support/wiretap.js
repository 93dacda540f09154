// A proxy between one node and its test's own PostgreSQL, which can lose what passes through it.
'use strict';
const { once } = require('node:events');
const net = require('node:net');

const SYNC_BYTES = 5;
const NOTIFICATION = 'A'.charCodeAt(0);
const READY = 'Z'.charCodeAt(0);

class Wiretap {
  losesNotifications = false;
  lostNotifications = 0;
  /** While set, nothing passes either way, and nothing is closed. */
  isSevered = false;
  #sockets = new Set();
  #trap;

  /** It lasts until the test `t` ends. Its `url` is for the node. */
  static async start(t, database) {
    const tap = new Wiretap();
    const url = new URL(database);
    const port = Number(url.port);
    const server = net.createServer({ noDelay: true }, (node) => tap.#join(node, net.connect({ host: '127.0.0.1', port, noDelay: true })));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => {
      server.close();
      tap.mend();
    });
    tap.url = Object.assign(url, { port: server.address().port, search: 'sslmode=disable&gssencmode=disable' }).href;
    return tap;
  }

  /**
   * Catches the next commit that has `text` in it, and resolves to a function that cuts its connection. By then:
   * - 'before': PostgreSQL has seen none of it;
   * - 'during': it has been sent all but the end, so its transaction is open;
   * - 'after': it has committed, and the node has not been told.
   */
  catchCommit(text, moment) {
    return new Promise((resolve) => (this.#trap = { text, moment, resolve }));
  }

  /** Ends a severance. What was open has lost bytes, so it is closed. */
  mend() {
    this.isSevered = false;
    for (const socket of this.#sockets) socket.destroy();
  }

  #join(node, postgres) {
    const cut = () => [node, postgres].forEach((socket) => socket.destroy());
    let caught;
    let unread = Buffer.alloc(0);
    for (const socket of [node, postgres]) {
      this.#sockets.add(socket);
      socket.on('error', () => {}).on('close', () => {
        this.#sockets.delete(socket);
        if (!this.isSevered) cut();
      });
    }
    node.on('data', (bytes) => {
      if (this.isSevered || (caught && caught.moment !== 'after')) return;
      if (this.#trap && bytes.includes(this.#trap.text)) [caught, this.#trap] = [this.#trap, undefined];
      if (caught?.moment === 'during') postgres.write(bytes.subarray(0, -SYNC_BYTES));
      else if (caught?.moment !== 'before') postgres.write(bytes);
      if (caught && caught.moment !== 'after') caught.resolve(cut);
    });
    postgres.on('data', (bytes) => {
      unread = Buffer.concat([unread, bytes]);
      const passing = [];
      while (unread.length >= 5 && unread.length > unread.readUInt32BE(1)) {
        const message = unread.subarray(0, 1 + unread.readUInt32BE(1));
        unread = unread.subarray(message.length);
        if (caught && message[0] === READY) caught.resolve(cut);
        if (this.losesNotifications && message[0] === NOTIFICATION) this.lostNotifications++;
        else passing.push(message);
      }
      if (!caught && !this.isSevered) node.write(Buffer.concat(passing));
    });
  }
}

module.exports = { Wiretap };
