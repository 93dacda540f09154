'use strict';
const { once } = require('node:events');
const http = require('node:http');
const { WebSocketServer } = require('ws');

/** A port on loopback for HTTP and websockets. A subclass has `serve` and `accept`. */
class Endpoint {
  /** Resolves to itself, listening until the test `t` ends. */
  async listen(t) {
    const server = http.createServer((request, response) => this.serve(request, response));
    const sockets = new WebSocketServer({ server });
    sockets.on('connection', (socket) => this.accept(socket.on('error', () => {})));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.url = `ws://127.0.0.1:${server.address().port}`;
    this.stop = () => {
      server.close();
      server.closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    };
    t.after(this.stop);
    return this;
  }
}

module.exports = { Endpoint };
