// Times rivals side by side, in turns, so that a busy machine slows all of them alike.
import assert from "node:assert/strict";

const TURN_MS = 20;
const TURNS = 15;

/**
 * One way to do a row's work.
 * @typedef {object} Contender
 * @property {string} name
 * @property {(times: number) => unknown} run Does the work that many times, in a loop of its own, and returns the last answer.
 * @property {boolean} [selfTimed] `run` then returns `{ answer, ms }`.
 * @property {number} [units] How many units of work one time is. The default is 1.
 */

/** @typedef {Contender & { target?: number }} Rival `target` is the least ratio of its time to ours that we aim for. */

/** @type {(contender: Contender, times: number) => Promise<{ answer: unknown, ms: number }>} */
async function time({ run, selfTimed }, times) {
  const start = performance.now();
  const answer = await run(times);
  return selfTimed ? answer : { answer, ms: performance.now() - start };
}

/** Finds how many times fill a turn, which also warms the code. @type {(contender: Contender) => Promise<number>} */
async function calibrate(contender) {
  let times = 1;
  for (let full = 0; full < 3; ) {
    if ((await time(contender, times)).ms >= TURN_MS) full++;
    else times *= 2;
  }
  return times;
}

/** @type {(nanoseconds: number) => string} */
function duration(nanoseconds) {
  const [unit, size] = nanoseconds >= 1e6 ? ["ms", 1e6] : nanoseconds >= 1e3 ? ["µs", 1e3] : ["ns", 1];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

export const HEADER = "| Work | Ours | Beside | Its time | Ratio | Target |\n|---|--:|---|--:|--:|---|";

/**
 * Checks that every contender answers `expected`, then prints a row for each rival. Each time is the median turn's.
 * @param {string} work
 * @param {{ expected: unknown, ours: Omit<Contender, "name">, rivals: Rival[] }} row
 * @returns {Promise<void>}
 */
export async function compare(work, { expected, ours, rivals }) {
  const contenders = [{ name: "ours", ...ours }, ...rivals];
  const timed = [];
  for (const contender of contenders) {
    assert.deepEqual((await time(contender, 1)).answer, expected, `${work}: ${contender.name}`);
    timed.push({ contender, times: await calibrate(contender), turns: [] });
  }
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { contender, times, turns } of timed) {
      turns.push(((await time(contender, times)).ms * 1e6) / times / (contender.units ?? 1));
    }
  }
  const [ourTime, ...rivalTimes] = timed.map(({ turns }) => turns.sort((a, b) => a - b)[TURNS >> 1]);
  for (const [index, { name, target }] of rivals.entries()) {
    const ratio = rivalTimes[index] / ourTime;
    const verdict = target === undefined ? "" : `${target}x: ${ratio >= target ? "met" : "**missed**"}`;
    const cells = [
      work,
      duration(ourTime),
      name,
      duration(rivalTimes[index]),
      `${Number(ratio.toPrecision(3))}x`,
      verdict,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
