// Other players: the party, those in sight, and what they have asked of this one.
import { act, whenNear } from '../control/orders.js';
import { isPlayer } from '../model/actors.js';
import { actor, actorsHere, all, game, memberElsewhere } from '../model/game.js';
import { note } from '../model/journal.js';
import { request } from '../model/link.js';
import { actorName, colorOf, nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, glyph, heading, hint, mainButton, row } from '../ui/parts.js';
import { secondPlayerLink } from './lobby.js';

/** @param {string} id */
export function playerButtons(id) {
  const { party, blocked, battle } = game.state;
  const { allowed, range = Infinity } = game.catalog.game.trade ?? {};
  const asked = (/** @type {string} */ what) => (/** @type {unknown} */ result) => result && note(`You asked ${actorName(id)} ${what}.`);
  const isBlocked = blocked?.includes(id);
  return id !== game.self && !battle && h('div.buttons', {},
    !party?.members.includes(id) && button('Invite', () => act('party.invite', { actor: id }).then(asked('to join you'))),
    allowed && button('Trade', () => whenNear(id, range, () => request('trade.open', { actor: id }).then(asked('to trade')))),
    all('battles').filter(([, each]) => each.duel).map(([duel]) =>
      button(nameOf('battles', duel), () => act('battle.challenge', { actor: id, battle: duel }).then(asked('for a duel')))),
    button(isBlocked ? 'Unblock' : 'Block', () => act(isBlocked ? 'chat.unblock' : 'chat.block', { actor: id })));
}

/** @param {import('../model/game.js').Data | undefined} who */
const zoneName = (who) => who && nameOf('zones', who.zone);

/** @param {string} id @param {import('../ui/dom.js').Content} actions */
const playerRow = (id, actions) =>
  row(glyph(id === game.state.party?.leader ? 'crown' : 'person', colorOf('actors', actor(id)?.def)), actorName(id), zoneName(actor(id) ?? memberElsewhere(id)), actions, { key: id });

export function partyWindow() {
  const { leader, members = [] } = game.state.party ?? {};
  const others = actorsHere().filter(([id]) => isPlayer(id) && id !== game.self && !members.includes(id));
  const controls = (/** @type {string} */ id) =>
    id === game.self
      ? button('Leave the party', () => act('party.leave'))
      : leader === game.self && [button('Promote', () => act('party.promote', { actor: id })), button('Kick', () => act('party.kick', { actor: id }))];
  return [
    members.map((/** @type {string} */ id) => playerRow(id, controls(id))),
    heading('In sight'),
    others.map(([id]) => playerRow(id, playerButtons(id))),
    !others.length && hint('No other player is near.'),
    secondPlayerLink(),
  ];
}

/** Invitations and the like, which wait for an answer. */
export function requests() {
  const { invitations = [], trade_requests: traders = [], challenges = [] } = game.state;
  const card = (/** @type {string} */ text, /** @type {unknown[]} */ ...buttons) => h('div.card.request', {}, text, buttons);
  return [
    invitations.map((/** @type {string} */ id) => card(`${actorName(id)} invites you to a party.`,
      mainButton('Join', () => act('party.accept', { actor: id })), button('Decline', () => act('party.decline', { actor: id })))),
    traders.map((/** @type {string} */ id) => card(`${actorName(id)} wants to trade.`,
      mainButton('Trade', () => act('trade.open', { actor: id })), button('Decline', () => act('trade.cancel')))),
    challenges.map((/** @type {{actor: string, battle: string}} */ { actor: id, battle }) => card(`${actorName(id)} challenges you: ${nameOf('battles', battle)}.`,
      mainButton('Fight', () => act('battle.challenge', { actor: id, battle })))),
  ];
}
