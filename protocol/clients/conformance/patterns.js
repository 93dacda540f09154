// The patterns of the cases, and their variables. README.md has the rules.
'use strict';
const { isDeepStrictEqual } = require('node:util');

const isVariable = (value) => typeof value === 'string' && value.startsWith('$');
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Replaces the variables that are bound, in keys too. */
function fill(value, variables) {
  if (isVariable(value)) return variables.has(value) ? variables.get(value) : value;
  if (Array.isArray(value)) return value.map((each) => fill(each, variables));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [fill(key, variables), fill(each, variables)]));
}

function fits(actual, pattern, variables) {
  if (pattern === null) return actual === null || actual === undefined;
  if (isVariable(pattern)) {
    if (!variables.has(pattern)) variables.set(pattern, actual);
    return actual !== null && actual !== undefined && isDeepStrictEqual(actual, variables.get(pattern));
  }
  if (Array.isArray(pattern)) {
    return Array.isArray(actual) && actual.length === pattern.length && pattern.every((each, i) => fits(actual[i], each, variables));
  }
  if (!isObject(pattern)) return actual === pattern;
  if (pattern.$all) return pattern.$all.every((each) => fits(actual, each, variables));
  if (pattern.$between) return typeof actual === 'number' && actual >= pattern.$between[0] && actual <= pattern.$between[1];
  if (pattern.$exactly) return isDeepStrictEqual(actual, fill(pattern.$exactly, variables));
  if (pattern.$values) return isObject(actual) && fits(Object.values(actual), pattern.$values, variables);
  return isObject(actual) && Object.entries(pattern).every(([key, each]) => fits(actual[fill(key, variables)], each, variables));
}

/** Binds variables only if the whole pattern matches. */
function matches(actual, pattern, variables) {
  const trial = new Map(variables);
  if (!fits(actual, pattern, trial)) return false;
  for (const [name, value] of trial) variables.set(name, value);
  return true;
}

module.exports = { fill, matches };
