// Stands before the real server: it keeps one address through restarts, and loses what a case tells it to.
'use strict';
const http = require('node:http');
const { WebSocket } = require('ws');
const { Endpoint } = require('./endpoint');
const { Inbox } = require('./inbox');

/** Codes that stand for the lack of one, and cannot be sent. */
const UNSENDABLE = [1005, 1006];

class Proxy extends Endpoint {
  /** `{at, op}`. It is sprung once, and `sprung` then gets what it caught. */
  trap = null;
  sprung = new Inbox();

  constructor(server) {
    super();
    this.server = server;
  }

  #springs(at, op, message) {
    if (this.trap?.at !== at || this.trap.op !== op) return false;
    this.trap = null;
    this.sprung.add(message);
    return true;
  }

  accept(client) {
    const upstream = new WebSocket(this.server.gameUrl).on('error', () => {});
    const opened = new Promise((resolve) => upstream.on('open', resolve));
    const ops = new Map();
    let mute = false;
    client.on('message', async (data) => {
      await opened;
      const request = JSON.parse(data);
      ops.set(request.id, request.op);
      mute ||= this.#springs('request', request.op, request);
      if (!mute) upstream.send(String(data));
      mute ||= this.#springs('passed', request.op, request);
    });
    upstream.on('message', (data) => {
      const frame = JSON.parse(data);
      mute ||= this.#springs('reply', ops.get(frame.id), frame);
      if (!mute && !this.#springs('frame', undefined, frame)) client.send(String(data));
    });
    upstream.on('close', (code) => (UNSENDABLE.includes(code) ? client.terminate() : client.close(code)));
    client.on('close', () => upstream.terminate());
  }

  serve(request, response) {
    const { hostname, port } = new URL(this.server.gameUrl);
    http.get({ hostname, port, path: request.url, headers: request.headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    }).on('error', () => response.destroy());
  }
}

module.exports = { Proxy };
