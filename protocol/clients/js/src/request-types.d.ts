// The types of `Client.request`, for an op of the server's or of the game's own.
import type { AnyGame, Ops } from './protocol.js';

type Spec<Game extends AnyGame, Op> = Op extends keyof Ops<Game> ? Ops<Game>[Op]
  : Op extends keyof Game['ops'] ? Game['ops'][Op] : never;
type Fields<Game extends AnyGame, Op> = Spec<Game, Op> extends { fields: infer Given } ? Given : never;

export type Result<Game extends AnyGame, Op> = Spec<Game, Op> extends { result: infer Given } ? Given : never;

/** What follows the op's name. Its fields may be left out if none is required. */
export type Arguments<Game extends AnyGame, Op, Options> = {} extends Fields<Game, Op>
  ? [fields?: Fields<Game, Op>, options?: Options]
  : [fields: Fields<Game, Op>, options?: Options];
