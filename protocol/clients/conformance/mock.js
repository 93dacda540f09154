// A node that says only what a case tells it to.
'use strict';
const { Endpoint } = require('./endpoint');
const { Inbox } = require('./inbox');

class MockConnection {
  requests = new Inbox();
  openedAt = performance.now();
  seq = 0;
  t = 1000;

  constructor(socket) {
    this.socket = socket;
    socket.on('message', (data) => this.requests.add(JSON.parse(data)));
    this.closed = new Promise((resolve) => socket.on('close', resolve)).then(() => this.requests.fail('the client hung up'));
  }

  send(frame) {
    this.t = frame.t ?? this.t;
    this.socket.send(JSON.stringify({ seq: ++this.seq, t: this.t, ...frame }));
  }

  /** Resolves to the next request. A `ping` that is not wanted is answered, since an SDK may send one at any time. */
  async next(wantedOp) {
    for (;;) {
      this.last = await this.requests.take(`a request (${wantedOp})`);
      if (this.last.op !== 'ping' || wantedOp === 'ping') return this.last;
      this.reply({});
    }
  }

  reply(frame) {
    this.send({ id: this.last.id, ...(frame.error ? { ok: false } : { ok: true, result: {} }), ...frame });
  }

  toJSON() {
    return 'a connection';
  }
}

class Mock extends Endpoint {
  connections = new Inbox();
  catalog = {};
  fetches = 0;

  accept(socket) {
    this.connections.add(new MockConnection(socket));
  }

  serve(request, response) {
    if (request.url !== '/catalog') return response.writeHead(404).end();
    this.fetches++;
    const body = JSON.stringify(this.catalog);
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body), etag: `"${this.catalog.hash}"`,
      'access-control-allow-origin': '*' };
    return response.writeHead(200, headers).end(body);
  }
}

module.exports = { Mock };
