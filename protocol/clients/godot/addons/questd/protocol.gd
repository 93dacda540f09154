# Generated from the server's tables by `./dev docs`. Do not edit.
class_name QuestdProtocol
extends RefCounted

const VERSION := 1

## Checks that client and server agree. It is optional, unless the operator has set a lowest build.
## Fields: protocol, build?.
## Result: protocol, server, catalog.
const OP_HELLO := "hello"
## Logs in to the account of a device, making one if it is new.
## Fields: device.
## Result: account, session.
const OP_AUTH_GUEST := "auth.guest"
## Logs in with a session, which outlives a restart. An account keeps its latest 32.
## Fields: session.
## Result: account, session.
const OP_AUTH_RESUME := "auth.resume"
## Logs in with a JWT from the studio's backend, to the account of its `sub`, making one if that is new. Sent while logged in, it links this account to that `sub`; one that has another account gets `wrong_state`.
## Fields: token.
## Result: account, session.
const OP_AUTH_TOKEN := "auth.token"
## Ends all the account's sessions, closes its other connections with 4002, and gives this one a new session.
## Fields: device?.
## Result: account, session.
const OP_AUTH_REVOKE := "auth.revoke"
## Makes an account and logs in. A guest who registers keeps the account, and the device still opens it. A name that is taken gets `wrong_state`.
## Fields: name, password.
## Result: account, session.
const OP_AUTH_REGISTER := "auth.register"
## Logs in by name and password.
## Fields: name, password.
## Result: account, session.
const OP_AUTH_LOGIN := "auth.login"
## Changes the password, and then does as `auth.revoke` does.
## Fields: password, new_password, device?.
## Result: account, session.
const OP_AUTH_PASSWORD := "auth.password"
## Makes a character. A name that is taken gets `wrong_state`.
## Fields: name, class?.
## Result: character.
const OP_CHARACTER_CREATE := "character.create"
## Lists the account's characters, oldest first.
## Result: characters.
const OP_CHARACTER_LIST := "character.list"
## Enters the world. The whole state comes with the reply, with `reset`. An account plays on one connection: any other that is in the world is closed with 4001. At a node that does not have its zone, this gets `redirect`.
## Fields: character.
## Result: actor.
const OP_CHARACTER_ENTER := "character.enter"
## Saves the character and leaves the world. The reply empties the client's copy, with `reset`.
const OP_CHARACTER_LEAVE := "character.leave"
## Deletes a character that is not being played, with all that it holds. Its name is free at once.
## Fields: character, name.
const OP_CHARACTER_DELETE := "character.delete"
## Deletes the account for good, with its characters and its stash. After the reply, each of its connections is closed with 4002. A muted account gets `forbidden`.
## Fields: account, password?.
const OP_ACCOUNT_DELETE := "account.delete"
## Gives what is kept of the account, as a JSON document in parts, without what the game hides from players. Starting one counts as a login for the rate limit.
## Fields: next?.
## Result: text, next?.
const OP_ACCOUNT_EXPORT := "account.export"
## Does nothing. Like every reply, it brings the client's copy up to date.
const OP_PING := "ping"
## Sends the whole state again, with `reset`.
const OP_RESYNC := "resync"
## Follows an actor's public state at any distance, if the game allows, until either leaves the world. At most 256.
## Fields: actor.
const OP_SUBSCRIBE := "subscribe"
## Stops following it. It stays in the state while it is in view.
## Fields: actor.
const OP_UNSUBSCRIBE := "unsubscribe"
## Wears an item. What was in the slot takes its cell, so this works with a full bag of slots. What it `blocks`, or is blocked by, comes off too.
## Fields: item, slot?, unit?.
const OP_EQUIP := "equip"
## Puts what a slot holds into the bag.
## Fields: slot, unit?.
const OP_UNEQUIP := "unequip"
## Runs an item's `on_use`, and uses it up. In a battle each takes an action.
## Fields: item, count?, unit?.
const OP_ITEM_USE := "item.use"
## Destroys items in the bag or, by instance id, in overflow.
## Fields: item, count?.
const OP_ITEM_DESTROY := "item.destroy"
## Moves as much of a stack as fits from overflow into the bag.
## Fields: item.
const OP_ITEM_CLAIM := "item.claim"
## Moves a stack. Onto itself, nothing happens; onto a like stack, it fills that and leaves the rest; onto one other, they swap.
## Fields: item, to?, cell?.
const OP_ITEM_MOVE := "item.move"
## Makes a new stack of a part of one.
## Fields: item, count, to?, cell?.
## Result: item.
const OP_ITEM_SPLIT := "item.split"
## Puts items on the ground, for anyone to pick up. They are lost when their time is up, or the server restarts.
## Fields: item, count?.
const OP_ITEM_DROP := "item.drop"
## Takes all of something on the ground, or none of it.
## Fields: drop?.
## Result: def, count.
const OP_ITEM_PICK_UP := "item.pick_up"
## Buys an offer, whole or not at all.
## Fields: shop, offer, count?, price?.
## Result: price.
const OP_SHOP_BUY := "shop.buy"
## Sells items from one stack in the bag.
## Fields: shop, item, count?.
## Result: price.
const OP_SHOP_SELL := "shop.sell"
## Undoes a sale, for what the shop paid.
## Fields: shop, item.
## Result: price.
const OP_SHOP_BUY_BACK := "shop.buy_back"
## Takes a recipe's inputs and gives its outputs, as one change. The outputs may use the room that the inputs leave.
## Fields: recipe, count?.
const OP_CRAFT := "craft"
## Asks a player to trade, in place of any other that was asked. The trade opens when that one asks back.
## Fields: actor.
## Result: open.
const OP_TRADE_OPEN := "trade.open"
## Replaces the character's whole offer, and clears both acceptances. If what is offered changes or goes, the trade ends.
## Fields: items?, wallet?.
## Result: revision.
const OP_TRADE_OFFER := "trade.offer"
## Accepts both offers. The second acceptance makes the exchange, unless either side could not hold it.
## Fields: revision.
## Result: done.
const OP_TRADE_ACCEPT := "trade.accept"
## Ends the character's trade, its own request and those made to it, if there are any.
const OP_TRADE_CANCEL := "trade.cancel"
## Spends attribute points: each adds 1 to a stat's base.
## Fields: stat, points, unit?.
const OP_ALLOCATE := "allocate"
## Uses an ability. During another cast it is queued, replacing any queued before, and is checked when its turn comes.
## Fields: ability, target?, pos?, unit?.
## Result: queued.
const OP_CAST := "cast"
## Ends what `interrupt` would, the queued cast and the auto-attack, if there are any. Nothing is refunded.
const OP_CAST_STOP := "cast.stop"
## Sets out from wherever the character is now. A place that it cannot get to is `out_of_range`, with the `reason` `blocked`, `unreachable` or `too_far`. In a battle, it goes at once to the cell that holds `to`.
## Fields: to?, direction?, unit?.
const OP_MOVE := "move"
## In a zone whose `movement` is `client`: says where the character is. A place that it cannot be in is `out_of_range`, with a `reason` and the `x`, `y` and `z` to go back to.
## Fields: pos, facing?.
const OP_MOVE_REPORT := "move.report"
## Uses a door, a chest or the like, within `talk_range` and not behind a wall.
## Fields: actor.
const OP_USE := "use"
## Talks to an actor within `talk_range`. That counts for `talk` objectives, and starts its dialogue, if it has one.
## Fields: actor.
const OP_TALK := "talk"
## Takes one of the choices in `dialogue`. The speaker must still be near.
## Fields: choice.
const OP_DIALOGUE_CHOOSE := "dialogue.choose"
## Ends the dialogue, if there is one.
const OP_DIALOGUE_LEAVE := "dialogue.leave"
## Accepts a quest, near its giver if it has one.
## Fields: quest.
const OP_QUEST_ACCEPT := "quest.accept"
## Hands in a `ready` quest. The collected items are taken and the rewards given as one change, or it is refused.
## Fields: quest.
const OP_QUEST_TURN_IN := "quest.turn_in"
## Gives up a quest and its progress. It can be accepted again.
## Fields: quest.
const OP_QUEST_ABANDON := "quest.abandon"
## Invites a player, wherever it is. It keeps its latest 16 invitations.
## Fields: actor.
const OP_PARTY_INVITE := "party.invite"
## Joins the party of a player who has invited you.
## Fields: actor.
const OP_PARTY_ACCEPT := "party.accept"
## Drops an invitation.
## Fields: actor.
const OP_PARTY_DECLINE := "party.decline"
## Leaves the party, as leaving the world does. A leader is followed by the longest member, and a party of one ends.
const OP_PARTY_LEAVE := "party.leave"
## For the leader: removes a member.
## Fields: actor.
const OP_PARTY_KICK := "party.kick"
## For the leader: hands the lead to a member.
## Fields: actor.
const OP_PARTY_PROMOTE := "party.promote"
## Says something. Nothing is saved, and the speaker is not told who has blocked it.
## Fields: text, channel?, actor?, name?.
const OP_CHAT := "chat"
## Stops a player's messages, invitations and requests to trade from reaching this character.
## Fields: actor.
const OP_CHAT_BLOCK := "chat.block"
## Undoes that.
## Fields: actor.
const OP_CHAT_UNBLOCK := "chat.unblock"
## Spends skill points on the next rank of a skill.
## Fields: skill, unit?.
## Result: rank.
const OP_SKILL_LEARN := "skill.learn"
## Takes back every point that was spent. Gear whose `requires` no longer holds comes off, into the bag or overflow.
## Fields: points?, unit?.
## Result: skill_points, attribute_points, price, currency?.
const OP_RESPEC := "respec"
## Says what `respec` would cost and give back.
## Fields: points?, unit?.
## Result: skill_points, attribute_points, price, currency?.
const OP_RESPEC_PRICE := "respec.price"
## Raises an aspect to its next tier, for whoever wears it.
## Fields: aspect.
## Result: tier.
const OP_ASPECT_UPGRADE := "aspect.upgrade"
## Two units change places, also between the active and the reserve.
## Fields: unit, with.
const OP_ROSTER_SWAP := "roster.swap"
## Brings a unit from the reserve into the world.
## Fields: unit.
const OP_ROSTER_ACTIVATE := "roster.activate"
## Puts a unit in reserve, where its time stands still.
## Fields: unit.
const OP_ROSTER_BENCH := "roster.bench"
## Lets a unit go for good. What it wears goes to the bag, or to overflow.
## Fields: unit.
const OP_ROSTER_RELEASE := "roster.release"
## Starts a run.
## Fields: run.
const OP_RUN_START := "run.start"
## Starts the battle of the run's next stage, or clears a stage that has none.
const OP_RUN_NEXT := "run.next"
## Ends the run, as lost.
const OP_RUN_ABANDON := "run.abandon"
## Says how long the player has been in the world, in milliseconds.
## Result: account, character.
const OP_PLAY_TIME := "play_time"
## Asks a player in the zone for a duel. It starts once both have sent this.
## Fields: actor, battle.
## Result: started.
const OP_BATTLE_CHALLENGE := "battle.challenge"
## Ends the turn of the player's fighter.
const OP_BATTLE_END_TURN := "battle.end_turn"
## Makes no response, so the top of the stack resolves.
const OP_BATTLE_PASS := "battle.pass"
## Takes back this turn's last move or cast, if that drew nothing random and revealed nothing.
const OP_BATTLE_UNDO := "battle.undo"
## Tries to leave the battle, with all the player's units. It needs an action, and ends the turn.
## Result: fled.
const OP_BATTLE_FLEE := "battle.flee"
## Loses the battle, at any time.
const OP_BATTLE_CONCEDE := "battle.concede"
## Has the computer play the player's fighters, for this battle.
## Fields: on?.
const OP_BATTLE_AUTO := "battle.auto"
## Says how one of the character's stats, or its last hit, comes about.
## Fields: stat?, ability?, hit?, unit?.
## Result: value, steps, base?, modifiers?, source?, target?, ability?, missed?, crit?.
const OP_EXPLAIN := "explain"
## Says what equipping an item would change.
## Fields: item, slot?, unit?.
## Result: slot, stats, unmet.
const OP_PREVIEW := "preview"
## Gives a tooltip for one item, ability, quest or recipe, with its numbers as they are for this character. A random number is `{min, max}`; one that depends on a target is left out.
## Fields: item?, ability?, quest?, recipe?, unit?.
## Result: def, name, description?, unmet, slot?, stack?, modifiers?, abilities?, on_use?, binds?, key?, rarity?, level?, affixes?, set?, takes?, target?, range?, windup_ms?, recovery_ms?, cooldown_ms?, charges?, rank?, params?, cost?, channel?, toggle?, actions?, title?, status?, repeat?, giver?, turn_in?, objectives?, rewards?.
const OP_DESCRIBE := "describe"
## Says what a shop sells and buys, at this character's prices.
## Fields: shop, from?.
## Result: currency, offers, buys, buy_back, next?.
const OP_SHOP_LIST := "shop.list"
## Says which skills could be learned now.
## Fields: unit?.
## Result: skills.
const OP_SKILL_OPTIONS := "skill.options"
## Says what a fighter could do now. By default, the one whose turn it is.
## Fields: unit?.
## Result: actor, cells, abilities.
const OP_BATTLE_OPTIONS := "battle.options"

## TYPE_NIL stands for any JSON.
const OPS := {
	"hello": {"keyed": false, "fields": {"protocol": TYPE_INT, "build": TYPE_NIL}, "required": ["protocol"], "result": {"protocol": TYPE_INT, "server": TYPE_STRING, "catalog": TYPE_STRING}},
	"auth.guest": {"keyed": false, "fields": {"device": TYPE_STRING}, "required": ["device"], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"auth.resume": {"keyed": false, "fields": {"session": TYPE_STRING}, "required": ["session"], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"auth.token": {"keyed": false, "fields": {"token": TYPE_STRING}, "required": ["token"], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"auth.revoke": {"keyed": false, "fields": {"device": TYPE_BOOL}, "required": [], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"auth.register": {"keyed": false, "fields": {"name": TYPE_STRING, "password": TYPE_STRING}, "required": ["name", "password"], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"auth.login": {"keyed": false, "fields": {"name": TYPE_STRING, "password": TYPE_STRING}, "required": ["name", "password"], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"auth.password": {"keyed": false, "fields": {"password": TYPE_STRING, "new_password": TYPE_STRING, "device": TYPE_BOOL}, "required": ["password", "new_password"], "result": {"account": TYPE_STRING, "session": TYPE_STRING}},
	"character.create": {"keyed": true, "fields": {"name": TYPE_STRING, "class": TYPE_STRING}, "required": ["name"], "result": {"character": TYPE_STRING}},
	"character.list": {"keyed": false, "fields": {}, "required": [], "result": {"characters": TYPE_NIL}},
	"character.enter": {"keyed": false, "fields": {"character": TYPE_STRING}, "required": ["character"], "result": {"actor": TYPE_STRING}},
	"character.leave": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"character.delete": {"keyed": true, "fields": {"character": TYPE_STRING, "name": TYPE_STRING}, "required": ["character", "name"], "result": {}},
	"account.delete": {"keyed": false, "fields": {"account": TYPE_STRING, "password": TYPE_STRING}, "required": ["account"], "result": {}},
	"account.export": {"keyed": false, "fields": {"next": TYPE_INT}, "required": [], "result": {"text": TYPE_STRING, "next": TYPE_INT}},
	"ping": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"resync": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"subscribe": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"unsubscribe": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"equip": {"keyed": true, "fields": {"item": TYPE_STRING, "slot": TYPE_STRING, "unit": TYPE_STRING}, "required": ["item"], "result": {}},
	"unequip": {"keyed": true, "fields": {"slot": TYPE_STRING, "unit": TYPE_STRING}, "required": ["slot"], "result": {}},
	"item.use": {"keyed": true, "fields": {"item": TYPE_STRING, "count": TYPE_INT, "unit": TYPE_STRING}, "required": ["item"], "result": {}},
	"item.destroy": {"keyed": true, "fields": {"item": TYPE_STRING, "count": TYPE_INT}, "required": ["item"], "result": {}},
	"item.claim": {"keyed": true, "fields": {"item": TYPE_STRING}, "required": ["item"], "result": {}},
	"item.move": {"keyed": true, "fields": {"item": TYPE_STRING, "to": TYPE_STRING, "cell": TYPE_INT}, "required": ["item"], "result": {}},
	"item.split": {"keyed": true, "fields": {"item": TYPE_STRING, "count": TYPE_INT, "to": TYPE_STRING, "cell": TYPE_INT}, "required": ["item", "count"], "result": {"item": TYPE_STRING}},
	"item.drop": {"keyed": true, "fields": {"item": TYPE_STRING, "count": TYPE_INT}, "required": ["item"], "result": {}},
	"item.pick_up": {"keyed": true, "fields": {"drop": TYPE_STRING}, "required": [], "result": {"def": TYPE_STRING, "count": TYPE_INT}},
	"shop.buy": {"keyed": true, "fields": {"shop": TYPE_STRING, "offer": TYPE_STRING, "count": TYPE_INT, "price": TYPE_INT}, "required": ["shop", "offer"], "result": {"price": TYPE_INT}},
	"shop.sell": {"keyed": true, "fields": {"shop": TYPE_STRING, "item": TYPE_STRING, "count": TYPE_INT}, "required": ["shop", "item"], "result": {"price": TYPE_INT}},
	"shop.buy_back": {"keyed": true, "fields": {"shop": TYPE_STRING, "item": TYPE_STRING}, "required": ["shop", "item"], "result": {"price": TYPE_INT}},
	"craft": {"keyed": true, "fields": {"recipe": TYPE_STRING, "count": TYPE_INT}, "required": ["recipe"], "result": {}},
	"trade.open": {"keyed": true, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {"open": TYPE_BOOL}},
	"trade.offer": {"keyed": true, "fields": {"items": TYPE_NIL, "wallet": TYPE_NIL}, "required": [], "result": {"revision": TYPE_INT}},
	"trade.accept": {"keyed": true, "fields": {"revision": TYPE_INT}, "required": ["revision"], "result": {"done": TYPE_BOOL}},
	"trade.cancel": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"allocate": {"keyed": true, "fields": {"stat": TYPE_STRING, "points": TYPE_INT, "unit": TYPE_STRING}, "required": ["stat", "points"], "result": {}},
	"cast": {"keyed": true, "fields": {"ability": TYPE_STRING, "target": TYPE_STRING, "pos": TYPE_ARRAY, "unit": TYPE_STRING}, "required": ["ability"], "result": {"queued": TYPE_BOOL}},
	"cast.stop": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"move": {"keyed": true, "fields": {"to": TYPE_ARRAY, "direction": TYPE_ARRAY, "unit": TYPE_STRING}, "required": [], "result": {}},
	"move.report": {"keyed": false, "fields": {"pos": TYPE_NIL, "facing": TYPE_NIL}, "required": ["pos"], "result": {}},
	"use": {"keyed": true, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"talk": {"keyed": true, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"dialogue.choose": {"keyed": true, "fields": {"choice": TYPE_STRING}, "required": ["choice"], "result": {}},
	"dialogue.leave": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"quest.accept": {"keyed": true, "fields": {"quest": TYPE_STRING}, "required": ["quest"], "result": {}},
	"quest.turn_in": {"keyed": true, "fields": {"quest": TYPE_STRING}, "required": ["quest"], "result": {}},
	"quest.abandon": {"keyed": true, "fields": {"quest": TYPE_STRING}, "required": ["quest"], "result": {}},
	"party.invite": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"party.accept": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"party.decline": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"party.leave": {"keyed": false, "fields": {}, "required": [], "result": {}},
	"party.kick": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"party.promote": {"keyed": false, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"chat": {"keyed": false, "fields": {"text": TYPE_STRING, "channel": TYPE_STRING, "actor": TYPE_STRING, "name": TYPE_STRING}, "required": ["text"], "result": {}},
	"chat.block": {"keyed": true, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"chat.unblock": {"keyed": true, "fields": {"actor": TYPE_STRING}, "required": ["actor"], "result": {}},
	"skill.learn": {"keyed": true, "fields": {"skill": TYPE_STRING, "unit": TYPE_STRING}, "required": ["skill"], "result": {"rank": TYPE_INT}},
	"respec": {"keyed": true, "fields": {"points": TYPE_STRING, "unit": TYPE_STRING}, "required": [], "result": {"skill_points": TYPE_INT, "attribute_points": TYPE_INT, "price": TYPE_INT, "currency": TYPE_STRING}},
	"respec.price": {"keyed": false, "fields": {"points": TYPE_STRING, "unit": TYPE_STRING}, "required": [], "result": {"skill_points": TYPE_INT, "attribute_points": TYPE_INT, "price": TYPE_INT, "currency": TYPE_STRING}},
	"aspect.upgrade": {"keyed": true, "fields": {"aspect": TYPE_STRING}, "required": ["aspect"], "result": {"tier": TYPE_INT}},
	"roster.swap": {"keyed": true, "fields": {"unit": TYPE_STRING, "with": TYPE_STRING}, "required": ["unit", "with"], "result": {}},
	"roster.activate": {"keyed": true, "fields": {"unit": TYPE_STRING}, "required": ["unit"], "result": {}},
	"roster.bench": {"keyed": true, "fields": {"unit": TYPE_STRING}, "required": ["unit"], "result": {}},
	"roster.release": {"keyed": true, "fields": {"unit": TYPE_STRING}, "required": ["unit"], "result": {}},
	"run.start": {"keyed": true, "fields": {"run": TYPE_STRING}, "required": ["run"], "result": {}},
	"run.next": {"keyed": true, "fields": {}, "required": [], "result": {}},
	"run.abandon": {"keyed": true, "fields": {}, "required": [], "result": {}},
	"play_time": {"keyed": false, "fields": {}, "required": [], "result": {"account": TYPE_INT, "character": TYPE_INT}},
	"battle.challenge": {"keyed": true, "fields": {"actor": TYPE_STRING, "battle": TYPE_STRING}, "required": ["actor", "battle"], "result": {"started": TYPE_BOOL}},
	"battle.end_turn": {"keyed": true, "fields": {}, "required": [], "result": {}},
	"battle.pass": {"keyed": true, "fields": {}, "required": [], "result": {}},
	"battle.undo": {"keyed": true, "fields": {}, "required": [], "result": {}},
	"battle.flee": {"keyed": true, "fields": {}, "required": [], "result": {"fled": TYPE_BOOL}},
	"battle.concede": {"keyed": true, "fields": {}, "required": [], "result": {}},
	"battle.auto": {"keyed": true, "fields": {"on": TYPE_BOOL}, "required": [], "result": {}},
	"explain": {"keyed": false, "fields": {"stat": TYPE_STRING, "ability": TYPE_STRING, "hit": TYPE_STRING, "unit": TYPE_STRING}, "required": [], "result": {"value": TYPE_FLOAT, "steps": TYPE_NIL, "base": TYPE_FLOAT, "modifiers": TYPE_NIL, "source": TYPE_STRING, "target": TYPE_STRING, "ability": TYPE_STRING, "missed": TYPE_BOOL, "crit": TYPE_BOOL}},
	"preview": {"keyed": false, "fields": {"item": TYPE_STRING, "slot": TYPE_STRING, "unit": TYPE_STRING}, "required": ["item"], "result": {"slot": TYPE_STRING, "stats": TYPE_NIL, "unmet": TYPE_NIL}},
	"describe": {"keyed": false, "fields": {"item": TYPE_STRING, "ability": TYPE_STRING, "quest": TYPE_STRING, "recipe": TYPE_STRING, "unit": TYPE_STRING}, "required": [], "result": {"def": TYPE_STRING, "name": TYPE_STRING, "description": TYPE_STRING, "unmet": TYPE_NIL, "slot": TYPE_STRING, "stack": TYPE_INT, "modifiers": TYPE_NIL, "abilities": TYPE_NIL, "on_use": TYPE_NIL, "binds": TYPE_STRING, "key": TYPE_BOOL, "rarity": TYPE_STRING, "level": TYPE_INT, "affixes": TYPE_NIL, "set": TYPE_NIL, "takes": TYPE_NIL, "target": TYPE_STRING, "range": TYPE_FLOAT, "windup_ms": TYPE_NIL, "recovery_ms": TYPE_NIL, "cooldown_ms": TYPE_NIL, "charges": TYPE_FLOAT, "rank": TYPE_FLOAT, "params": TYPE_NIL, "cost": TYPE_NIL, "channel": TYPE_NIL, "toggle": TYPE_STRING, "actions": TYPE_NIL, "title": TYPE_STRING, "status": TYPE_STRING, "repeat": TYPE_STRING, "giver": TYPE_STRING, "turn_in": TYPE_STRING, "objectives": TYPE_NIL, "rewards": TYPE_NIL}},
	"shop.list": {"keyed": false, "fields": {"shop": TYPE_STRING, "from": TYPE_INT}, "required": ["shop"], "result": {"currency": TYPE_STRING, "offers": TYPE_NIL, "buys": TYPE_NIL, "buy_back": TYPE_NIL, "next": TYPE_INT}},
	"skill.options": {"keyed": false, "fields": {"unit": TYPE_STRING}, "required": [], "result": {"skills": TYPE_NIL}},
	"battle.options": {"keyed": false, "fields": {"unit": TYPE_STRING}, "required": [], "result": {"actor": TYPE_STRING, "cells": TYPE_NIL, "abilities": TYPE_NIL}},
}

## A hit landed. Unless its pool is public, only the owners of the source and the target are told.
## Fields: source?, target, amount, type, parts?, crit?, absorbed?, overkill?, ability?, effect?.
const EVENT_DAMAGE := "damage"
## A hit missed.
## Fields: source?, target, ability?, effect?.
const EVENT_MISS := "miss"
## A pool was refilled. Unless the pool is public, only the owners of the source and the target are told.
## Fields: source?, target, amount, pool, overheal?, ability?, effect?.
const EVENT_HEAL := "heal"
## An actor went down, and dies unless it is revived.
## Fields: actor, source?.
const EVENT_DOWNED := "downed"
## An actor died.
## Fields: actor, source?, target.
const EVENT_DEATH := "death"
## A dead actor came back to life under the same id.
## Fields: actor.
const EVENT_RESPAWN := "respawn"
## The game asks clients for a sound or a picture.
## Fields: name, source?, target?, pos?, ability?, effect?.
const EVENT_CUE := "cue"
## An actor gained a level. There is one for each level.
## Fields: actor, level.
const EVENT_LEVEL_UP := "level_up"
## To the owner: a queued cast could not start, a wind-up or a channel could not go on, or a script or a loop failed.
## Fields: actor, ability, code, message.
const EVENT_CAST_FAILED := "cast_failed"
## A wind-up, a channel or waiting actions were cut short.
## Fields: actor, ability, by.
const EVENT_INTERRUPTED := "interrupted"
## To the owner: a quest was completed and rewarded.
## Fields: actor, quest.
const EVENT_QUEST_DONE := "quest_done"
## To the owner: items did not fit in the bag, and wait for `item.claim`.
## Fields: actor, def, count.
const EVENT_OVERFLOW := "overflow"
## To both sides: a trade is over.
## Fields: source, target, reason.
const EVENT_TRADE_CLOSED := "trade_closed"
## To each who hears it, the speaker too. Show it only as text.
## Fields: channel, source?, name?, target?, text.
const EVENT_CHAT := "chat"
## To the owner: it walked into a portal that did not take it.
## Fields: actor, region, message.
const EVENT_PORTAL_REFUSED := "portal_refused"
## To the owner: an aspect that it already had became experience or currency.
## Fields: actor, def, amount.
const EVENT_DUPLICATE := "duplicate"
## To the owner: its account earned an unlock.
## Fields: actor, unlock.
const EVENT_UNLOCKED := "unlocked"
## To the owner: its account earned an achievement.
## Fields: actor, achievement.
const EVENT_ACHIEVED := "achieved"
## To the owner: its run is over.
## Fields: actor, run, outcome, cleared.
const EVENT_RUN_ENDED := "run_ended"
## A fighter's turn began.
## Fields: actor, turn.
const EVENT_TURN := "turn"
## A fighter moved on a battle's grid. Its `pos` is already at the end.
## Fields: actor, path.
const EVENT_WALKED := "walked"
## A cast was removed from a battle's stack.
## Fields: source?, target, ability.
const EVENT_COUNTERED := "countered"
## A player let a battle's time limit run out.
## Fields: actor.
const EVENT_TIMED_OUT := "timed_out"
## To each player: its battle is over, and it is back where it was.
## Fields: actor, battle, outcome.
const EVENT_BATTLE_ENDED := "battle_ended"
## To every player: the game's content has changed. The same frame has what that did to the state.
## Fields: catalog.
const EVENT_RELOADED := "reloaded"
## From the operator, to a client that has logged in. Show it only as text.
## Fields: kind, text?, left?.
const EVENT_NOTICE := "notice"
## The character has been saved, and goes on at another node. The close code 4004 follows: connect there, log in and enter again.
## Fields: url.
const EVENT_REDIRECT := "redirect"

const EVENTS := {
	"damage": {"source": TYPE_STRING, "target": TYPE_STRING, "amount": TYPE_FLOAT, "type": TYPE_STRING, "parts": TYPE_NIL, "crit": TYPE_BOOL, "absorbed": TYPE_FLOAT, "overkill": TYPE_FLOAT, "ability": TYPE_STRING, "effect": TYPE_STRING},
	"miss": {"source": TYPE_STRING, "target": TYPE_STRING, "ability": TYPE_STRING, "effect": TYPE_STRING},
	"heal": {"source": TYPE_STRING, "target": TYPE_STRING, "amount": TYPE_FLOAT, "pool": TYPE_STRING, "overheal": TYPE_FLOAT, "ability": TYPE_STRING, "effect": TYPE_STRING},
	"downed": {"actor": TYPE_STRING, "source": TYPE_STRING},
	"death": {"actor": TYPE_STRING, "source": TYPE_STRING, "target": TYPE_STRING},
	"respawn": {"actor": TYPE_STRING},
	"cue": {"name": TYPE_STRING, "source": TYPE_STRING, "target": TYPE_STRING, "pos": TYPE_ARRAY, "ability": TYPE_STRING, "effect": TYPE_STRING},
	"level_up": {"actor": TYPE_STRING, "level": TYPE_FLOAT},
	"cast_failed": {"actor": TYPE_STRING, "ability": TYPE_STRING, "code": TYPE_STRING, "message": TYPE_STRING},
	"interrupted": {"actor": TYPE_STRING, "ability": TYPE_STRING, "by": TYPE_STRING},
	"quest_done": {"actor": TYPE_STRING, "quest": TYPE_STRING},
	"overflow": {"actor": TYPE_STRING, "def": TYPE_STRING, "count": TYPE_FLOAT},
	"trade_closed": {"source": TYPE_STRING, "target": TYPE_STRING, "reason": TYPE_STRING},
	"chat": {"channel": TYPE_STRING, "source": TYPE_STRING, "name": TYPE_STRING, "target": TYPE_STRING, "text": TYPE_STRING},
	"portal_refused": {"actor": TYPE_STRING, "region": TYPE_STRING, "message": TYPE_STRING},
	"duplicate": {"actor": TYPE_STRING, "def": TYPE_STRING, "amount": TYPE_FLOAT},
	"unlocked": {"actor": TYPE_STRING, "unlock": TYPE_STRING},
	"achieved": {"actor": TYPE_STRING, "achievement": TYPE_STRING},
	"run_ended": {"actor": TYPE_STRING, "run": TYPE_STRING, "outcome": TYPE_STRING, "cleared": TYPE_FLOAT},
	"turn": {"actor": TYPE_STRING, "turn": TYPE_FLOAT},
	"walked": {"actor": TYPE_STRING, "path": TYPE_NIL},
	"countered": {"source": TYPE_STRING, "target": TYPE_STRING, "ability": TYPE_STRING},
	"timed_out": {"actor": TYPE_STRING},
	"battle_ended": {"actor": TYPE_STRING, "battle": TYPE_STRING, "outcome": TYPE_STRING},
	"reloaded": {"catalog": TYPE_STRING},
	"notice": {"kind": TYPE_STRING, "text": TYPE_STRING, "left": TYPE_FLOAT},
	"redirect": {"url": TYPE_STRING},
}

## The request is malformed, or a field is unknown, missing or invalid.
const ERROR_BAD_REQUEST := "bad_request"
## There is no op of that name.
const ERROR_UNKNOWN_OP := "unknown_op"
## Log in first, or the credentials are wrong.
const ERROR_NOT_AUTHENTICATED := "not_authenticated"
## The game does not allow this.
const ERROR_FORBIDDEN := "forbidden"
## The thing named does not exist, or is not yours.
const ERROR_NOT_FOUND := "not_found"
## Not now: no character has entered, it is dead, the quest is not ready.
const ERROR_WRONG_STATE := "wrong_state"
## A condition that the game sets does not hold.
const ERROR_REQUIREMENT_NOT_MET := "requirement_not_met"
## The ability is not ready yet.
const ERROR_ON_COOLDOWN := "on_cooldown"
## Too little of a pool, an item, a currency or points.
const ERROR_NOT_ENOUGH := "not_enough"
## The target is too far away, or the point is outside the zone.
const ERROR_OUT_OF_RANGE := "out_of_range"
## What was asked for does not fit in the bag.
const ERROR_BAG_FULL := "bag_full"
## A currency's cap or another limit would be passed.
const ERROR_LIMIT_REACHED := "limit_reached"
## Too many requests or logins. Wait, then try again.
const ERROR_RATE_LIMITED := "rate_limited"
## The database is failing or slow. Nothing was changed; try again.
const ERROR_STORAGE_UNAVAILABLE := "storage_unavailable"
## Another node serves this. Connect to `details.url`, log in and ask again.
const ERROR_REDIRECT := "redirect"

## A text frame was not UTF-8.
const CLOSE_NOT_UTF8 := 1007
## The client did not log in in time.
const CLOSE_LOGIN_OVERDUE := 1008
## A message was over 64 KiB.
const CLOSE_TOO_BIG := 1009
## The server is restarting.
const CLOSE_RESTARTING := 1012
## The server is full or cannot save, or the client reads too slowly.
const CLOSE_TRY_LATER := 1013
## The account entered the world from another connection.
const CLOSE_ENTERED_ELSEWHERE := 4001
## The player was kicked or banned, its sessions were revoked, its account or character was deleted, or its character was restored.
const CLOSE_KICKED := 4002
## The client's build is too old.
const CLOSE_TOO_OLD := 4003
## The character moved to another node, which a `redirect` event named.
const CLOSE_REDIRECTED := 4004

## After these, a client does not reconnect by itself.
const FINAL_CLOSE_CODES := [4001, 4002, 4003]
