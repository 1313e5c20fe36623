// Replacing the real clock and randomness with the turn's recorded ones.

import { pinLocalTime } from "./local-time.js";

/**
 * @param {() => import("./link.js").Moment} moment Asked each time, since libraries load before a turn is known.
 * @param {number} minutesEast How far local time is ahead of UTC.
 */
export function pinClockAndChance(moment, minutesEast) {
  const RealDate = Date;
  const timeOf = pinLocalTime(minutesEast);
  /** @param {unknown[]} args */
  function PinnedDate(...args) {
    return new.target
      ? Reflect.construct(RealDate, [args.length > 0 ? timeOf(args) : moment().now], new.target)
      : new RealDate(moment().now).toString();
  }
  Object.assign(PinnedDate, {
    prototype: RealDate.prototype,
    now: () => moment().now,
    parse: RealDate.parse,
    UTC: RealDate.UTC,
  });
  // The prototype is the only other way to the real constructor.
  RealDate.prototype.constructor = PinnedDate;
  const performance = {
    now: () => 0,
    get timeOrigin() {
      return moment().now;
    },
  };
  Object.defineProperty(globalThis, "performance", { value: performance });
  Object.assign(globalThis, { Date: PinnedDate });

  // A counter through MurmurHash3's finaliser.
  let rolls = 0;
  Math.random = () => {
    let mixed = (moment().seed + Math.imul(++rolls, 0x9e3779b9)) | 0;
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}
