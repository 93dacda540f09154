// Reads GET /metrics, and turns its counters into what happened between two readings.

/** @typedef {{name: string, labels: Record<string, string>, value: number}} Sample */
/** @typedef {{time: number, samples: Sample[]}} Reading */

/** @param {string} text @returns {Reading} */
export function parse(text) {
  const samples = [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name, labels = '', value]) => ({
    name,
    labels: Object.fromEntries([...labels.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)].map(([, key, given]) => [key, given])),
    value: Number(value),
  }));
  return { time: Date.now(), samples };
}

/** @param {Reading} reading @param {string} name */
export const samplesOf = (reading, name) => reading.samples.filter((sample) => sample.name === name);

/** The sum of the samples that have those labels. @param {Reading} reading @param {string} name @param {Record<string, string>} labels */
export function total(reading, name, labels = {}) {
  const fits = (/** @type {Sample} */ sample) => Object.entries(labels).every(([key, value]) => sample.labels[key] === value);
  return samplesOf(reading, name).filter(fits).reduce((sum, { value }) => sum + value, 0);
}

/** A second. @param {Reading} before @param {Reading} after @param {string} name @param {Record<string, string>} [labels] */
export const rate = (before, after, name, labels) => ((total(after, name, labels) - total(before, name, labels)) * 1000) / (after.time - before.time);

/**
 * Of the durations that a histogram gained, taken as evenly spread within a bucket. NaN if it gained none.
 * @param {Reading} before @param {Reading} after @param {string} name @param {number} share
 */
export function quantile(before, after, name, share) {
  const earlier = samplesOf(before, `${name}_bucket`);
  const buckets = samplesOf(after, `${name}_bucket`).map(({ labels, value }, index) => ({ bound: Number(labels.le), count: value - earlier[index].value }));
  const rank = share * (buckets.at(-1)?.count ?? 0);
  if (!rank) return NaN;
  const index = buckets.findIndex(({ count }) => count >= rank);
  const [low, high] = [buckets[index - 1] ?? { bound: 0, count: 0 }, buckets[index]];
  if (index === buckets.length - 1) return low.bound;
  return low.bound + ((high.bound - low.bound) * (rank - low.count)) / (high.count - low.count);
}
