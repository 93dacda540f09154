// The shape of the client's copy. The protocol reference says what each path means.
import type { AnyGame, Id } from './protocol.js';

type By<Key extends string, Value> = string extends Key ? Record<string, Value> : Partial<Record<Key, Value>>;
type Busy<Game extends AnyGame> = { ability: Game['abilities']; ends: number };
/** Later servers add members. */
type Open = { [member: string]: any };

export interface Actor<Game extends AnyGame = AnyGame> extends Open {
  name: string;
  def: Game['actors'];
  zone: Game['zones'];
  level: number;
  /** While it moves, where the motion started: see `Client.position`. */
  pos: number[];
  facing: number;
  motion?: { to: number[]; speed: number; start: number; then?: number[][]; forced?: true };
  dead?: true;
  downed?: number;
  casting?: Busy<Game>;
  channelling?: Busy<Game>;
  recovery?: Busy<Game>;
  attacking?: { ability: Game['abilities']; target: Id };
  master?: Id;
  stats: By<Game['stats'], number>;
  pools: By<Game['pools'], number>;
  effects: Record<string, { def: Game['effects']; stacks: number; ends?: number; absorb?: number }>;
  tags: Record<string, number>;
  equipment: By<Game['slots'], { item: Id; def: Game['items'] }>;
  states: By<Game['graphs'], string>;
  vars: By<Game['variables'], number>;
  /** This and the rest are for the owner alone. */
  xp?: number;
  xp_to_next?: number;
  attribute_points?: number;
  skill_points?: number;
  abilities?: By<Game['abilities'], true>;
  ranks?: By<Game['abilities'], number>;
  cooldowns?: By<Game['abilities'], number>;
  charges_spent?: By<Game['abilities'], number>;
  shared_cooldowns?: By<Game['cooldowns'], number>;
  skills?: By<Game['skills'], number>;
}

export interface Item<Game extends AnyGame = AnyGame> extends Open {
  def: Game['items'];
  count: number;
  place: 'bag' | 'equipped' | 'overflow' | 'stash' | 'keys';
  cell?: number;
  slot?: Game['slots'];
  rarity?: Game['rarities'];
}

export interface Projectile<Game extends AnyGame = AnyGame> extends Open {
  def: Game['projectiles'];
  pos: number[];
  start: number;
  ends: number;
  speed: number;
  heading: number;
  curve?: number;
}

/** It is empty until a character enters. */
export interface State<Game extends AnyGame = AnyGame> extends Open {
  actors?: Record<string, Actor<Game>>;
  items?: Record<string, Item<Game>>;
  wallet?: By<Game['currencies'], number>;
  quests?: By<Game['quests'], Open & { status: 'active' | 'ready' | 'done'; progress: Record<string, number> }>;
  vars?: By<Game['variables'], number>;
  party?: { leader: Id; members: Id[]; elsewhere?: { actor: Id; name: string; zone: string; level: number }[] };
  invitations?: Id[];
  projectiles?: Record<string, Projectile<Game>>;
}
