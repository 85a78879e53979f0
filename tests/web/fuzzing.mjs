// Seeded fuzzing. For a long run: FUZZ_SECONDS=60 SEED=2 node tests/web/link.test.mjs
const LEAST_ROUNDS = 1000;

/** Gives a function that draws a whole number below its argument. */
export function seeded(state) {
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Calls `round` with such a function a thousand times, and then until FUZZ_SECONDS are up. */
export async function fuzz(round) {
  const draw = seeded(Number(process.env.SEED ?? 1));
  const end = performance.now() + 1000 * Number(process.env.FUZZ_SECONDS ?? 0);
  let rounds = 0;
  for (; rounds < LEAST_ROUNDS || performance.now() < end; rounds++) await round(draw);
  return rounds;
}
