// A studio's backend on loopback, which checks each webhook with the Standard Webhooks library.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { EventEmitter, once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');
const { Webhook } = require('standardwebhooks');
const { lastingPort } = require('./ports');
const { writeGame } = require('./server');

const newSecret = (bytes = 32) => `whsec_${crypto.randomBytes(bytes).toString('base64')}`;
const fileOf = (text) => path.join(writeGame({ file: text }), 'file');

function isSignedWith(secret, { body, headers }) {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
}

class Backend extends EventEmitter {
  secret = newSecret();
  /** Each try: its event's members, and `body`, `headers`, `url`, `at` and `response`. */
  tries = [];
  /** Gives a status, or a status and headers. With nothing, the test answers later or never. */
  answer = () => 204;

  /** `tls` is a key and a certificate, for https. A try that is not signed with `secret` fails the test. */
  static async start(t, tls) {
    const backend = new Backend();
    const receive = (request, response) => buffer(request).then((body) => backend.#receive(request, body, response), () => {});
    const listener = tls ? https.createServer(tls, receive) : http.createServer(receive);
    await once(listener.listen(await lastingPort(), '127.0.0.1'), 'listening');
    t.after(() => {
      listener.close();
      listener.closeAllConnections();
    });
    const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${listener.address().port}`;
    const settings = { 'webhook.url': `${origin}/hook`, 'webhook.secret_file': fileOf(`${backend.secret}\n`) };
    return Object.assign(backend, { listener, origin, settings });
  }

  #receive({ headers, url, method }, body, response) {
    const tried = { ...JSON.parse(body), body: String(body), headers, url, response, at: performance.now() };
    assert.equal(method, 'POST');
    assert.equal(headers['content-type'], 'application/json');
    assert.equal(headers['webhook-id'], tried.id);
    assert.ok(isSignedWith(this.secret, tried), `not signed with the backend's secret: ${body}`);
    this.tries.push(tried);
    const answer = this.answer(tried);
    if (answer) response.writeHead(...[answer].flat()).end();
    this.emit('try');
  }

  /** Resolves to the tries that `matches`, once there are `count` or more. */
  async got(count, matches = () => true) {
    while (this.tries.filter(matches).length < count) await once(this, 'try');
    return this.tries.filter(matches);
  }
}

module.exports = { Backend, fileOf, isSignedWith, newSecret };
