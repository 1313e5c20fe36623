// Replacing the real clock and randomness with the turn's recorded ones.

/**
 * @param {number} now
 * @param {number} seed
 */
export function pinClockAndChance(now, seed) {
  const RealDate = Date;
  /** @param {unknown[]} args */
  function PinnedDate(...args) {
    return new.target
      ? Reflect.construct(RealDate, args.length > 0 ? args : [now], new.target)
      : new RealDate(now).toString();
  }
  Object.assign(PinnedDate, {
    prototype: RealDate.prototype,
    now: () => now,
    parse: RealDate.parse,
    UTC: RealDate.UTC,
  });
  // The prototype is the only other way to the real constructor.
  RealDate.prototype.constructor = PinnedDate;
  Object.defineProperty(globalThis, "performance", { value: { now: () => 0, timeOrigin: now } });
  Object.assign(globalThis, { Date: PinnedDate });

  // A counter through MurmurHash3's finaliser.
  let counter = seed;
  Math.random = () => {
    let mixed = (counter = (counter + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}
