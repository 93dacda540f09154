// Generated from the server's tables by `./dev docs`. Do not edit.

export const PROTOCOL_VERSION: 1;
/** The ops that take a `key`, beside those of a game's own. */
export const KEYED_OPS: ReadonlySet<string>;
/** After these, a client does not reconnect by itself. */
export const FINAL_CLOSE_CODES: ReadonlySet<number>;

/** Of an actor, a character or an item instance. */
export type Id = `${number}`;

/** `questd types` writes one game's, in which each is narrower. */
export interface AnyGame {
  tags: string;
  stats: string;
  pools: string;
  variables: string;
  currencies: string;
  slots: string;
  damage_types: string;
  cooldowns: string;
  factions: string;
  zones: string;
  rarities: string;
  affixes: string;
  sets: string;
  items: string;
  synergies: string;
  effects: string;
  projectiles: string;
  volumes: string;
  graphs: string;
  abilities: string;
  elites: string;
  actors: string;
  quests: string;
  dialogues: string;
  shops: string;
  recipes: string;
  skill_trees: string;
  skills: string;
  unlocks: string;
  achievements: string;
  battles: string;
  runs: string;
  ops: { [op: `game.${string}`]: { keyed: true; fields: any; result: any } };
}

export interface Ops<Game extends AnyGame = AnyGame> {
  /** Checks that client and server agree. It is optional, unless the operator has set a lowest build. */
  "hello": {
    keyed: false;
    fields: {
      /** 1. */
      "protocol": number;
      /** Your client's version: a whole number, or text such as `1.4.2`. */
      "build"?: any;
    };
    result: {
      /** 1. */
      "protocol": number;
      /** Its name and version. */
      "server": string;
      /** The `hash` of what `GET /catalog` gives. */
      "catalog": string;
    };
  };
  /** Logs in to the account of a device, making one if it is new. */
  "auth.guest": {
    keyed: false;
    fields: {
      /** A random secret that the client keeps. */
      "device": string;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Logs in with a session, which outlives a restart. An account keeps its latest 32. */
  "auth.resume": {
    keyed: false;
    fields: {
      /** From an earlier login. */
      "session": string;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Logs in with a JWT from the studio's backend, to the account of its `sub`, making one if that is new. Sent while logged in, it links this account to that `sub`; one that has another account gets `wrong_state`. */
  "auth.token": {
    keyed: false;
    fields: {
      /** With `sub` and `exp`. */
      "token": string;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Ends all the account's sessions, closes its other connections with 4002, and gives this one a new session. */
  "auth.revoke": {
    keyed: false;
    fields: {
      /** The device that it had as a guest no longer opens it. */
      "device"?: boolean;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Makes an account and logs in. A guest who registers keeps the account, and the device still opens it. A name that is taken gets `wrong_state`. */
  "auth.register": {
    keyed: false;
    fields: {
      /** In any script. Letter case does not count. */
      "name": string;
      /** Stored as an Argon2id hash. */
      "password": string;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Logs in by name and password. */
  "auth.login": {
    keyed: false;
    fields: {
      /** In any script. Letter case does not count. */
      "name": string;
      /** As registered. */
      "password": string;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Changes the password, and then does as `auth.revoke` does. */
  "auth.password": {
    keyed: false;
    fields: {
      /** The present one. */
      "password": string;
      /** The new one. */
      "new_password": string;
      /** As for `auth.revoke`. */
      "device"?: boolean;
    };
    result: {
      /** The account. */
      "account": Id;
      /** A secret for `auth.resume`. */
      "session": string;
    };
  };
  /** Makes a character. A name that is taken gets `wrong_state`. */
  "character.create": {
    keyed: true;
    fields: {
      /** In any script, and unique whatever its letter case. */
      "name": string;
      /** A `playable` actor. By default, the game's start class. */
      "class"?: Game["actors"];
      key?: string;
    };
    result: {
      /** Its id, which is also its actor's. */
      "character": Id;
    };
  };
  /** Lists the account's characters, oldest first. */
  "character.list": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
      /** A list of `character`, `name` and `level`. */
      "characters": any;
    };
  };
  /** Enters the world. The whole state comes with the reply, with `reset`. An account plays on one connection: any other that is in the world is closed with 4001. At a node that does not have its zone, this gets `redirect`. */
  "character.enter": {
    keyed: false;
    fields: {
      /** One of the account's. */
      "character": string;
    };
    result: {
      /** Its key in `actors`. */
      "actor": Id;
    };
  };
  /** Saves the character and leaves the world. The reply empties the client's copy, with `reset`. */
  "character.leave": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** Deletes a character that is not being played, with all that it holds. Its name is free at once. */
  "character.delete": {
    keyed: true;
    fields: {
      /** One of the account's. */
      "character": string;
      /** Its name, in any letter case, as the player typed it to confirm. */
      "name": string;
      key?: string;
    };
    result: {
    };
  };
  /** Deletes the account for good, with its characters and its stash. After the reply, each of its connections is closed with 4002. A muted account gets `forbidden`. */
  "account.delete": {
    keyed: false;
    fields: {
      /** Its id, to confirm. */
      "account": string;
      /** Needed if the account has one. */
      "password"?: string;
    };
    result: {
    };
  };
  /** Gives what is kept of the account, as a JSON document in parts, without what the game hides from players. Starting one counts as a login for the rate limit. */
  "account.export": {
    keyed: false;
    fields: {
      /** As the last part gave it. Leave it out to start. */
      "next"?: number;
    };
    result: {
      /** Join the parts, and parse that. */
      "text": string;
      /** If there is more. */
      "next"?: number;
    };
  };
  /** Does nothing. Like every reply, it brings the client's copy up to date. */
  "ping": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** Sends the whole state again, with `reset`. */
  "resync": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** Follows an actor's public state at any distance, if the game allows, until either leaves the world. At most 256. */
  "subscribe": {
    keyed: false;
    fields: {
      /** Whom. */
      "actor": string;
    };
    result: {
    };
  };
  /** Stops following it. It stays in the state while it is in view. */
  "unsubscribe": {
    keyed: false;
    fields: {
      /** Whom. */
      "actor": string;
    };
    result: {
    };
  };
  /** Wears an item. What was in the slot takes its cell, so this works with a full bag of slots. What it `blocks`, or is blocked by, comes off too. */
  "equip": {
    keyed: true;
    fields: {
      /** What to wear. From a stack, one is worn. */
      "item": Game["items"] | Id;
      /** By default the first that fits and is free, else the first that fits. */
      "slot"?: Game["slots"];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
    };
  };
  /** Puts what a slot holds into the bag. */
  "unequip": {
    keyed: true;
    fields: {
      /** Which. */
      "slot": Game["slots"];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
    };
  };
  /** Runs an item's `on_use`, and uses it up. In a battle each takes an action. */
  "item.use": {
    keyed: true;
    fields: {
      /** What to use. */
      "item": Game["items"] | Id;
      /** How many. */
      "count"?: number;
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
    };
  };
  /** Destroys items in the bag or, by instance id, in overflow. */
  "item.destroy": {
    keyed: true;
    fields: {
      /** What to destroy. */
      "item": Game["items"] | Id;
      /** How many. */
      "count"?: number;
      key?: string;
    };
    result: {
    };
  };
  /** Moves as much of a stack as fits from overflow into the bag. */
  "item.claim": {
    keyed: true;
    fields: {
      /** A stack in overflow. */
      "item": Game["items"] | Id;
      key?: string;
    };
    result: {
    };
  };
  /** Moves a stack. Onto itself, nothing happens; onto a like stack, it fills that and leaves the rest; onto one other, they swap. */
  "item.move": {
    keyed: true;
    fields: {
      /** In the bag or the stash. */
      "item": Game["items"] | Id;
      /** By default, where it is. */
      "to"?: "same" | "bag" | "stash";
      /** For its top left corner. With none, it fills like stacks and then the first free place. */
      "cell"?: number;
      key?: string;
    };
    result: {
    };
  };
  /** Makes a new stack of a part of one. */
  "item.split": {
    keyed: true;
    fields: {
      /** In the bag or the stash. */
      "item": Game["items"] | Id;
      /** How many; fewer than all. */
      "count": number;
      /** By default, where it is. */
      "to"?: "same" | "bag" | "stash";
      /** A free one. With none, the first. */
      "cell"?: number;
      key?: string;
    };
    result: {
      /** The new stack. */
      "item": Id;
    };
  };
  /** Puts items on the ground, for anyone to pick up. They are lost when their time is up, or the server restarts. */
  "item.drop": {
    keyed: true;
    fields: {
      /** A stack in the bag. */
      "item": Game["items"] | Id;
      /** How many. By default, all of it. */
      "count"?: number;
      key?: string;
    };
    result: {
    };
  };
  /** Takes all of something on the ground, or none of it. */
  "item.pick_up": {
    keyed: true;
    fields: {
      /** Its key in `drops`. By default, the nearest. */
      "drop"?: string;
      key?: string;
    };
    result: {
      /** The item or currency. */
      "def": string;
      /** How many. */
      "count": number;
    };
  };
  /** Buys an offer, whole or not at all. */
  "shop.buy": {
    keyed: true;
    fields: {
      /** Which. */
      "shop": Game["shops"];
      /** Its id. */
      "offer": string;
      /** How many times. */
      "count"?: number;
      /** The most to pay for one, such as the price that was shown. */
      "price"?: number;
      key?: string;
    };
    result: {
      /** What was paid in all. */
      "price": number;
    };
  };
  /** Sells items from one stack in the bag. */
  "shop.sell": {
    keyed: true;
    fields: {
      /** Which. */
      "shop": Game["shops"];
      /** What. */
      "item": Game["items"] | Id;
      /** How many. */
      "count"?: number;
      key?: string;
    };
    result: {
      /** What was paid in all. */
      "price": number;
    };
  };
  /** Undoes a sale, for what the shop paid. */
  "shop.buy_back": {
    keyed: true;
    fields: {
      /** Which. */
      "shop": Game["shops"];
      /** As `shop.list` has it; or a definition's id, for the latest such sale. */
      "item": Game["items"] | Id;
      key?: string;
    };
    result: {
      /** What was paid in all. */
      "price": number;
    };
  };
  /** Takes a recipe's inputs and gives its outputs, as one change. The outputs may use the room that the inputs leave. */
  "craft": {
    keyed: true;
    fields: {
      /** Which. */
      "recipe": Game["recipes"];
      /** How many times. */
      "count"?: number;
      key?: string;
    };
    result: {
    };
  };
  /** Asks a player to trade, in place of any other that was asked. The trade opens when that one asks back. */
  "trade.open": {
    keyed: true;
    fields: {
      /** Whom. */
      "actor": string;
      key?: string;
    };
    result: {
      /** The other had asked already. */
      "open": boolean;
    };
  };
  /** Replaces the character's whole offer, and clears both acceptances. If what is offered changes or goes, the trade ends. */
  "trade.offer": {
    keyed: true;
    fields: {
      /** A list of up to 64 ids of stacks in the bag. Split a stack to offer a part. */
      "items"?: any;
      /** Amounts by currency. */
      "wallet"?: any;
      key?: string;
    };
    result: {
      /** The trade's, now. */
      "revision": number;
    };
  };
  /** Accepts both offers. The second acceptance makes the exchange, unless either side could not hold it. */
  "trade.accept": {
    keyed: true;
    fields: {
      /** The one that the player saw. */
      "revision": number;
      key?: string;
    };
    result: {
      /** The exchange was made. */
      "done": boolean;
    };
  };
  /** Ends the character's trade, its own request and those made to it, if there are any. */
  "trade.cancel": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** Spends attribute points: each adds 1 to a stat's base. */
  "allocate": {
    keyed: true;
    fields: {
      /** An `allocatable` stat. */
      "stat": Game["stats"];
      /** How many. */
      "points": number;
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
    };
  };
  /** Uses an ability. During another cast it is queued, replacing any queued before, and is checked when its turn comes. */
  "cast": {
    keyed: true;
    fields: {
      /** One that the character has. */
      "ability": Game["abilities"];
      /** The actor to aim at. An ability on `self` ignores it; one on a `point` or a `direction` takes where it stands. */
      "target"?: string;
      /** The point to aim at, or towards. With neither, a `direction` is the character's facing. */
      "pos"?: readonly number[];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
      /** It has yet to start. */
      "queued": boolean;
    };
  };
  /** Ends what `interrupt` would, the queued cast and the auto-attack, if there are any. Nothing is refunded. */
  "cast.stop": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** Sets out from wherever the character is now. A place that it cannot get to is `out_of_range`, with the `reason` `blocked`, `unreachable` or `too_far`. In a battle, it goes at once to the cell that holds `to`. */
  "move": {
    keyed: true;
    fields: {
      /** A point inside the zone. It finds its way round walls. */
      "to"?: readonly number[];
      /** Or a direction of any length, in which it keeps going, sliding along walls. `[0, 0]` stops it. */
      "direction"?: readonly number[];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
    };
  };
  /** In a zone whose `movement` is `client`: says where the character is. A place that it cannot be in is `out_of_range`, with a `reason` and the `x`, `y` and `z` to go back to. */
  "move.report": {
    keyed: false;
    fields: {
      /** `[x, y, z]`, where z is the height. Ranges and areas go by x and y. */
      "pos": any;
      /** In radians. By default, the way that it went. */
      "facing"?: any;
    };
    result: {
    };
  };
  /** Uses a door, a chest or the like, within `talk_range` and not behind a wall. */
  "use": {
    keyed: true;
    fields: {
      /** One whose definition has a `use`. */
      "actor": string;
      key?: string;
    };
    result: {
    };
  };
  /** Talks to an actor within `talk_range`. That counts for `talk` objectives, and starts its dialogue, if it has one. */
  "talk": {
    keyed: true;
    fields: {
      /** To whom. */
      "actor": string;
      key?: string;
    };
    result: {
    };
  };
  /** Takes one of the choices in `dialogue`. The speaker must still be near. */
  "dialogue.choose": {
    keyed: true;
    fields: {
      /** Its id. */
      "choice": string;
      key?: string;
    };
    result: {
    };
  };
  /** Ends the dialogue, if there is one. */
  "dialogue.leave": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** Accepts a quest, near its giver if it has one. */
  "quest.accept": {
    keyed: true;
    fields: {
      /** Which. */
      "quest": Game["quests"];
      key?: string;
    };
    result: {
    };
  };
  /** Hands in a `ready` quest. The collected items are taken and the rewards given as one change, or it is refused. */
  "quest.turn_in": {
    keyed: true;
    fields: {
      /** Which. */
      "quest": Game["quests"];
      key?: string;
    };
    result: {
    };
  };
  /** Gives up a quest and its progress. It can be accepted again. */
  "quest.abandon": {
    keyed: true;
    fields: {
      /** Which. */
      "quest": Game["quests"];
      key?: string;
    };
    result: {
    };
  };
  /** Invites a player, wherever it is. It keeps its latest 16 invitations. */
  "party.invite": {
    keyed: false;
    fields: {
      /** The guest. */
      "actor": string;
    };
    result: {
    };
  };
  /** Joins the party of a player who has invited you. */
  "party.accept": {
    keyed: false;
    fields: {
      /** The host. */
      "actor": string;
    };
    result: {
    };
  };
  /** Drops an invitation. */
  "party.decline": {
    keyed: false;
    fields: {
      /** The host. */
      "actor": string;
    };
    result: {
    };
  };
  /** Leaves the party, as leaving the world does. A leader is followed by the longest member, and a party of one ends. */
  "party.leave": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
    };
  };
  /** For the leader: removes a member. */
  "party.kick": {
    keyed: false;
    fields: {
      /** Whom. */
      "actor": string;
    };
    result: {
    };
  };
  /** For the leader: hands the lead to a member. */
  "party.promote": {
    keyed: false;
    fields: {
      /** Whom. */
      "actor": string;
    };
    result: {
    };
  };
  /** Says something. Nothing is saved, and the speaker is not told who has blocked it. */
  "chat": {
    keyed: false;
    fields: {
      /** One line. */
      "text": string;
      /** Who hears it. */
      "channel"?: "near" | "zone" | "party" | "whisper";
      /** Whom a whisper is for. */
      "actor"?: string;
      /** Or that player's name, exactly. */
      "name"?: string;
    };
    result: {
    };
  };
  /** Stops a player's messages, invitations and requests to trade from reaching this character. */
  "chat.block": {
    keyed: true;
    fields: {
      /** A character, online or not. */
      "actor": string;
      key?: string;
    };
    result: {
    };
  };
  /** Undoes that. */
  "chat.unblock": {
    keyed: true;
    fields: {
      /** A character, online or not. */
      "actor": string;
      key?: string;
    };
    result: {
    };
  };
  /** Spends skill points on the next rank of a skill. */
  "skill.learn": {
    keyed: true;
    fields: {
      /** Which. */
      "skill": Game["skills"];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
      /** Its rank now. */
      "rank": number;
    };
  };
  /** Takes back every point that was spent. Gear whose `requires` no longer holds comes off, into the bag or overflow. */
  "respec": {
    keyed: true;
    fields: {
      /** Which kind. */
      "points"?: "all" | "skills" | "attributes";
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
      key?: string;
    };
    result: {
      /** How many come back. */
      "skill_points": number;
      /** How many come back. */
      "attribute_points": number;
      /** What it costs. */
      "price": number;
      /** In what, unless it is free. */
      "currency"?: string;
    };
  };
  /** Says what `respec` would cost and give back. */
  "respec.price": {
    keyed: false;
    fields: {
      /** Which kind. */
      "points"?: "all" | "skills" | "attributes";
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
    };
    result: {
      /** How many come back. */
      "skill_points": number;
      /** How many come back. */
      "attribute_points": number;
      /** What it costs. */
      "price": number;
      /** In what, unless it is free. */
      "currency"?: string;
    };
  };
  /** Raises an aspect to its next tier, for whoever wears it. */
  "aspect.upgrade": {
    keyed: true;
    fields: {
      /** Its definition. */
      "aspect": Game["items"];
      key?: string;
    };
    result: {
      /** Its tier now. */
      "tier": number;
    };
  };
  /** Two units change places, also between the active and the reserve. */
  "roster.swap": {
    keyed: true;
    fields: {
      /** One. */
      "unit": string;
      /** The other. */
      "with": string;
      key?: string;
    };
    result: {
    };
  };
  /** Brings a unit from the reserve into the world. */
  "roster.activate": {
    keyed: true;
    fields: {
      /** Which. */
      "unit": string;
      key?: string;
    };
    result: {
    };
  };
  /** Puts a unit in reserve, where its time stands still. */
  "roster.bench": {
    keyed: true;
    fields: {
      /** Which. */
      "unit": string;
      key?: string;
    };
    result: {
    };
  };
  /** Lets a unit go for good. What it wears goes to the bag, or to overflow. */
  "roster.release": {
    keyed: true;
    fields: {
      /** Which. */
      "unit": string;
      key?: string;
    };
    result: {
    };
  };
  /** Starts a run. */
  "run.start": {
    keyed: true;
    fields: {
      /** Which. */
      "run": Game["runs"];
      key?: string;
    };
    result: {
    };
  };
  /** Starts the battle of the run's next stage, or clears a stage that has none. */
  "run.next": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
    };
  };
  /** Ends the run, as lost. */
  "run.abandon": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
    };
  };
  /** Says how long the player has been in the world, in milliseconds. */
  "play_time": {
    keyed: false;
    fields: {
      [field: string]: never;
    };
    result: {
      /** With all its characters. */
      "account": number;
      /** With this one. */
      "character": number;
    };
  };
  /** Asks a player in the zone for a duel. It starts once both have sent this. */
  "battle.challenge": {
    keyed: true;
    fields: {
      /** The other player. */
      "actor": string;
      /** A battle that is a `duel`. */
      "battle": Game["battles"];
      key?: string;
    };
    result: {
      /** The other had already asked. */
      "started": boolean;
    };
  };
  /** Ends the turn of the player's fighter. */
  "battle.end_turn": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
    };
  };
  /** Makes no response, so the top of the stack resolves. */
  "battle.pass": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
    };
  };
  /** Takes back this turn's last move or cast, if that drew nothing random and revealed nothing. */
  "battle.undo": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
    };
  };
  /** Tries to leave the battle, with all the player's units. It needs an action, and ends the turn. */
  "battle.flee": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
      /** It worked. */
      "fled": boolean;
    };
  };
  /** Loses the battle, at any time. */
  "battle.concede": {
    keyed: true;
    fields: {
      key?: string;
    };
    result: {
    };
  };
  /** Has the computer play the player's fighters, for this battle. */
  "battle.auto": {
    keyed: true;
    fields: {
      /** False takes them back. */
      "on"?: boolean;
      key?: string;
    };
    result: {
    };
  };
  /** Says how one of the character's stats, or its last hit, comes about. */
  "explain": {
    keyed: false;
    fields: {
      /** A stat. */
      "stat"?: Game["stats"];
      /** With the modifiers that are scoped to this ability. */
      "ability"?: Game["abilities"];
      /** Or the last hit that it dealt or took. */
      "hit"?: "none" | "dealt" | "taken";
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
    };
    result: {
      /** The stat or the hit. */
      "value": number;
      /** A list of `step`, `change` and the `value` after it; a hit's also have `parts`. The changes add up to the value. */
      "steps": any;
      /** Stat: before modifiers, with allocated points and growth. */
      "base"?: number;
      /** Stat: a list of `from` (`game`, `faction`, `actor`, `graph`, `item`, `affix`, `set`, `synergy`, `skill`, `battle`, `effect`, `ability` or `hidden`), `source` (its definition), `instance`, `kind`, `value`, and `outdone` if a stronger one of its group counts instead. */
      "modifiers"?: any;
      /** Hit: who dealt it. */
      "source"?: Id;
      /** Hit: who took it. */
      "target"?: Id;
      /** Hit: by what. */
      "ability"?: string;
      /** Hit. */
      "missed"?: boolean;
      /** Hit. */
      "crit"?: boolean;
    };
  };
  /** Says what equipping an item would change. */
  "preview": {
    keyed: false;
    fields: {
      /** Its own, one offered to it in a trade, or a drop's id. With a definition's id, it need not own one. */
      "item": Game["items"] | Id;
      /** As for `equip`. */
      "slot"?: Game["slots"];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
    };
    result: {
      /** Where it would go. */
      "slot": string;
      /** `{from, to}` for each stat that would change. */
      "stats": any;
      /** A list of errors: the requirements that do not hold. */
      "unmet": any;
    };
  };
  /** Gives a tooltip for one item, ability, quest or recipe, with its numbers as they are for this character. A random number is `{min, max}`; one that depends on a target is left out. */
  "describe": {
    keyed: false;
    fields: {
      /** As for `preview`. */
      "item"?: Game["items"] | Id;
      /** Or an ability. */
      "ability"?: Game["abilities"];
      /** Or a quest. */
      "quest"?: Game["quests"];
      /** Or a recipe. */
      "recipe"?: Game["recipes"];
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
    };
    result: {
      /** Its id. */
      "def": string;
      /** Its name, or its id if it has none. */
      "name": string;
      /** As the game wrote it. */
      "description"?: string;
      /** A list of errors: why it cannot be equipped, used, cast or accepted now. */
      "unmet": any;
      /** Item: where it is worn. */
      "slot"?: string;
      /** Item: how many share a cell. */
      "stack"?: number;
      /** Item, or passive ability: a list, shaped as in content. */
      "modifiers"?: any;
      /** Item: the ids of those that it grants. */
      "abilities"?: any;
      /** Item: a list of actions, shaped as in content. */
      "on_use"?: any;
      /** Item: if it does. */
      "binds"?: string;
      /** Item: it is a key item. */
      "key"?: boolean;
      /** Item: if it has one. */
      "rarity"?: string;
      /** Rolled item. */
      "level"?: number;
      /** Rolled item: a list of `def`, `name`, `kind`, `tier`, `value`, the tier's `range`, and the `modifiers` and `abilities` that this comes to. */
      "affixes"?: any;
      /** Item: its set's `def`, `name` and `bonuses`, each with `pieces` and perhaps `active`. */
      "set"?: any;
      /** Recipe: a count for each item; `costs` and `gives` are alike. */
      "takes"?: any;
      /** Ability: what it is aimed at. */
      "target"?: string;
      /** Ability: absent if it has none. */
      "range"?: number;
      /** Ability. */
      "windup_ms"?: any;
      /** Ability. */
      "recovery_ms"?: any;
      /** Ability. */
      "cooldown_ms"?: any;
      /** Ability: how many it holds. */
      "charges"?: number;
      /** Ability: if it has several. */
      "rank"?: number;
      /** Ability: a number for each. */
      "params"?: any;
      /** Ability: a number for each pool. */
      "cost"?: any;
      /** Ability: shaped as in content. */
      "channel"?: any;
      /** Ability: the effect that it switches. */
      "toggle"?: string;
      /** Ability: a list of actions. Damage is as dealt, before the target's defences. A `launch` or a `place` also has the lists of what it makes. */
      "actions"?: any;
      /** Quest. */
      "title"?: string;
      /** Quest: absent until it is accepted. */
      "status"?: string;
      /** Quest: if it can be done again. */
      "repeat"?: string;
      /** Quest: an actor's definition. */
      "giver"?: string;
      /** Quest: an actor's definition. */
      "turn_in"?: string;
      /** Quest: shaped as in content, each with its `progress`. */
      "objectives"?: any;
      /** Quest: a list of actions. */
      "rewards"?: any;
    };
  };
  /** Says what a shop sells and buys, at this character's prices. */
  "shop.list": {
    keyed: false;
    fields: {
      /** Which. */
      "shop": Game["shops"];
      /** The `next` of the page before. */
      "from"?: number;
    };
    result: {
      /** What it pays in. */
      "currency": string;
      /** By id: `item`, `count`, `price`, `currency`, `unmet`, and perhaps `stock`, `rolled` and `rarity`. What can be worn has a `preview` against what is, before any roll. */
      "offers": any;
      /** What it pays for one of each stack in the bag, by id. */
      "buys": any;
      /** A list of the sales that can be undone, oldest first: `item`, `def`, `count`, any roll, and `price`. */
      "buy_back": any;
      /** There is more than fits a frame: ask again, `from` this. */
      "next"?: number;
    };
  };
  /** Says which skills could be learned now. */
  "skill.options": {
    keyed: false;
    fields: {
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
    };
    result: {
      /** A list of their ids. */
      "skills": any;
    };
  };
  /** Says what a fighter could do now. By default, the one whose turn it is. */
  "battle.options": {
    keyed: false;
    fields: {
      /** One of the roster, to do it in the character's place. */
      "unit"?: string;
    };
    result: {
      /** The fighter. */
      "actor": Id;
      /** A list of the points that it could `move` to, nearest first. */
      "cells": any;
      /** For each of its abilities, a list of the `targets` that `cast` would take and, if there are none, an error as `unmet`. */
      "abilities": any;
    };
  };
}

export interface Events {
  /** A hit landed. Unless its pool is public, only the owners of the source and the target are told. */
  damage: {
    ev: "damage";
    /** Who dealt it. It may have left the world. */
    "source"?: Id;
    /** Who took it. */
    "target": Id;
    /** With any overkill, and without what was absorbed. */
    "amount": number;
    /** The damage type of its largest part. */
    "type": string;
    /** The amount of each type, if there are several. */
    "parts"?: any;
    /** It was critical. */
    "crit"?: boolean;
    /** What shields took. */
    "absorbed"?: number;
    /** What was more than the target had. */
    "overkill"?: number;
    /** The ability that caused it. */
    "ability"?: string;
    /** The effect that caused it. */
    "effect"?: string;
  };
  /** A hit missed. */
  miss: {
    ev: "miss";
    /** Whose. */
    "source"?: Id;
    /** Whom it missed. */
    "target": Id;
    /** The ability that caused it. */
    "ability"?: string;
    /** The effect that caused it. */
    "effect"?: string;
  };
  /** A pool was refilled. Unless the pool is public, only the owners of the source and the target are told. */
  heal: {
    ev: "heal";
    /** Who healed. */
    "source"?: Id;
    /** Who was healed. */
    "target": Id;
    /** Without any overheal, so it may be 0. */
    "amount": number;
    /** The pool. */
    "pool": string;
    /** What there was no room for. */
    "overheal"?: number;
    /** The ability that caused it. */
    "ability"?: string;
    /** The effect that caused it. */
    "effect"?: string;
  };
  /** An actor went down, and dies unless it is revived. */
  downed: {
    ev: "downed";
    /** Who. */
    "actor": Id;
    /** Who dealt the last hit, if anyone did. */
    "source"?: Id;
  };
  /** An actor died. */
  death: {
    ev: "death";
    /** Who died. */
    "actor": Id;
    /** Who dealt the last hit, if anyone did. */
    "source"?: Id;
    /** The same as `actor`, so that hits and deaths read alike. */
    "target": Id;
  };
  /** A dead actor came back to life under the same id. */
  respawn: {
    ev: "respawn";
    /** Who. */
    "actor": Id;
  };
  /** The game asks clients for a sound or a picture. */
  cue: {
    ev: "cue";
    /** As the action gave it. */
    "name": string;
    /** Who caused it. */
    "source"?: Id;
    /** Whom it landed on. */
    "target"?: Id;
    /** The point at which the ability was aimed, or where a projectile or a volume was. */
    "pos"?: number[];
    /** The ability that caused it. */
    "ability"?: string;
    /** The effect that caused it. */
    "effect"?: string;
  };
  /** An actor gained a level. There is one for each level. */
  level_up: {
    ev: "level_up";
    /** Who. */
    "actor": Id;
    /** The level reached. */
    "level": number;
  };
  /** To the owner: a queued cast could not start, a wind-up or a channel could not go on, or a script or a loop failed. */
  cast_failed: {
    ev: "cast_failed";
    /** Who was casting. */
    "actor": Id;
    /** What. */
    "ability": string;
    /** An error code. */
    "code": string;
    /** The cause. */
    "message": string;
  };
  /** A wind-up, a channel or waiting actions were cut short. */
  interrupted: {
    ev: "interrupted";
    /** Who was casting. */
    "actor": Id;
    /** What. */
    "ability": string;
    /** `move`, `damage`, `tag`, `action`, `stop` or `reload`. */
    "by": string;
  };
  /** To the owner: a quest was completed and rewarded. */
  quest_done: {
    ev: "quest_done";
    /** Whose. */
    "actor": Id;
    /** Which. */
    "quest": string;
  };
  /** To the owner: items did not fit in the bag, and wait for `item.claim`. */
  overflow: {
    ev: "overflow";
    /** Whose. */
    "actor": Id;
    /** The item's definition. */
    "def": string;
    /** How many. */
    "count": number;
  };
  /** To both sides: a trade is over. */
  trade_closed: {
    ev: "trade_closed";
    /** The side that ended it. */
    "source": Id;
    /** The other. */
    "target": Id;
    /** `done`; or, with nothing moved, `cancelled`, `left` (the zone or the world), `died` or `offer_gone`. */
    "reason": string;
  };
  /** To each who hears it, the speaker too. Show it only as text. */
  chat: {
    ev: "chat";
    /** `near`, `zone`, `party` or `whisper`. */
    "channel": string;
    /** Who spoke; absent if it is hidden from this player. */
    "source"?: Id;
    /** Its name. */
    "name"?: string;
    /** Whom a whisper is for. */
    "target"?: Id;
    /** What it said. */
    "text": string;
  };
  /** To the owner: it walked into a portal that did not take it. */
  portal_refused: {
    ev: "portal_refused";
    /** Who. */
    "actor": Id;
    /** The portal. */
    "region": string;
    /** The cause. */
    "message": string;
  };
  /** To the owner: an aspect that it already had became experience or currency. */
  duplicate: {
    ev: "duplicate";
    /** Whose. */
    "actor": Id;
    /** The aspect. */
    "def": string;
    /** How much. */
    "amount": number;
  };
  /** To the owner: its account earned an unlock. */
  unlocked: {
    ev: "unlocked";
    /** With whom. */
    "actor": Id;
    /** Which. */
    "unlock": string;
  };
  /** To the owner: its account earned an achievement. */
  achieved: {
    ev: "achieved";
    /** With whom. */
    "actor": Id;
    /** Which. */
    "achievement": string;
  };
  /** To the owner: its run is over. */
  run_ended: {
    ev: "run_ended";
    /** Whose. */
    "actor": Id;
    /** Which. */
    "run": string;
    /** `won` or `lost`. */
    "outcome": string;
    /** How many stages. */
    "cleared": number;
  };
  /** A fighter's turn began. */
  turn: {
    ev: "turn";
    /** Whose. */
    "actor": Id;
    /** Its number in the battle, from 1. */
    "turn": number;
  };
  /** A fighter moved on a battle's grid. Its `pos` is already at the end. */
  walked: {
    ev: "walked";
    /** Who. */
    "actor": Id;
    /** A list of the middle of each cell, from where it stood. */
    "path": any;
  };
  /** A cast was removed from a battle's stack. */
  countered: {
    ev: "countered";
    /** Who removed it. */
    "source"?: Id;
    /** Whose it was. */
    "target": Id;
    /** What. */
    "ability": string;
  };
  /** A player let a battle's time limit run out. */
  timed_out: {
    ev: "timed_out";
    /** Its character. */
    "actor": Id;
  };
  /** To each player: its battle is over, and it is back where it was. */
  battle_ended: {
    ev: "battle_ended";
    /** Its character. */
    "actor": Id;
    /** Which. */
    "battle": string;
    /** `won`, `lost`, `draw`, `fled`, or `void` if it is as if it had not begun. */
    "outcome": string;
  };
  /** To every player: the game's content has changed. The same frame has what that did to the state. */
  reloaded: {
    ev: "reloaded";
    /** The hash of the catalogue now. */
    "catalog": string;
  };
  /** From the operator, to a client that has logged in. Show it only as text. */
  notice: {
    ev: "notice";
    /** `broadcast`, `message` (to this player alone), `gift`, `muted`, `drain` or `drain_cancelled`; or, just before the close, `kicked`, `banned` or `revoked`. */
    "kind": string;
    /** The operator's words, if any. */
    "text"?: string;
    /** Milliseconds until a drain sends everyone away, or a mute or a ban ends. */
    "left"?: number;
  };
  /** The character has been saved, and goes on at another node. The close code 4004 follows: connect there, log in and enter again. */
  redirect: {
    ev: "redirect";
    /** That node's. */
    "url": string;
  };
}

export type ErrorCode = keyof Errors;
export interface Errors {
  /** The request is malformed, or a field is unknown, missing or invalid. */
  bad_request: true;
  /** There is no op of that name. */
  unknown_op: true;
  /** Log in first, or the credentials are wrong. */
  not_authenticated: true;
  /** The game does not allow this. */
  forbidden: true;
  /** The thing named does not exist, or is not yours. */
  not_found: true;
  /** Not now: no character has entered, it is dead, the quest is not ready. */
  wrong_state: true;
  /** A condition that the game sets does not hold. */
  requirement_not_met: true;
  /** The ability is not ready yet. */
  on_cooldown: true;
  /** Too little of a pool, an item, a currency or points. */
  not_enough: true;
  /** The target is too far away, or the point is outside the zone. */
  out_of_range: true;
  /** What was asked for does not fit in the bag. */
  bag_full: true;
  /** A currency's cap or another limit would be passed. */
  limit_reached: true;
  /** Too many requests or logins. Wait, then try again. */
  rate_limited: true;
  /** The database is failing or slow. Nothing was changed; try again. */
  storage_unavailable: true;
  /** Another node serves this. Connect to `details.url`, log in and ask again. */
  redirect: true;
}

export const CLOSE_CODES: {
  /** A text frame was not UTF-8. */
  readonly not_utf8: 1007;
  /** The client did not log in in time. */
  readonly login_overdue: 1008;
  /** A message was over 64 KiB. */
  readonly too_big: 1009;
  /** The server is restarting. */
  readonly restarting: 1012;
  /** The server is full or cannot save, or the client reads too slowly. */
  readonly try_later: 1013;
  /** The account entered the world from another connection. */
  readonly entered_elsewhere: 4001;
  /** The player was kicked or banned, its sessions were revoked, its account or character was deleted, or its character was restored. */
  readonly kicked: 4002;
  /** The client's build is too old. */
  readonly too_old: 4003;
  /** The character moved to another node, which a `redirect` event named. */
  readonly redirected: 4004;
};
