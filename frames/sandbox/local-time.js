// Giving dates the local time of the turn, whatever the system's zone.
//
// QuickJS asks the system for its offset, and on Windows a process cannot have one of its own. So each method that
// deals in local time works on a date that is moved by the difference. The system's offset must be the same for all
// dates, as it is on Windows and under `TZ=UTC0`.

const MINUTE = 60_000;
const LOCAL_READER = /^get(?!UTC|Time)|^to(Date|Time|Locale\w*)?String$/;
const LOCAL_WRITER = /^set(?!UTC|Time)/;
const ISO_DATE = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$/;
const ISO_LOCAL_TIME = /^([+-]\d\d)?\d{4}(-\d\d){0,2}T[\d:.,]+$/;

const RealDate = Date;
const { parse, UTC } = Date;
const { getTime, setTime, getTimezoneOffset } = Date.prototype;

/**
 * Returns whether a date's text is in local time, as it names no zone.
 * @param {string} text
 */
function isLocal(text) {
  if (ISO_DATE.test(text)) return false;
  // In other formats than ISO's, the last zone counts.
  return ISO_LOCAL_TIME.test(text) || !Object.is(parse(`EST ${text}`), parse(`PST ${text}`));
}

/**
 * Returns an offset as `toString` prints it.
 * @param {number} minutesEast
 */
function zoneName(minutesEast) {
  const minutes = Math.abs(minutesEast);
  const digits = String(Math.trunc(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  return `GMT${minutesEast < 0 ? "-" : "+"}${digits}`;
}

const isObject = (/** @type {unknown} */ value) => Object(value) === value;

/**
 * Returns the number or the text that an object stands for.
 * @param {any} object
 */
function toPrimitive(object) {
  const value = object[Symbol.toPrimitive]?.("default") ?? object.valueOf();
  return isObject(value) ? String(object) : value;
}

/**
 * Makes `Date.parse` and the methods of dates use a fixed offset from UTC.
 * @param {number} minutesEast
 * @returns {(args: any[]) => number} The time that `new Date(...args)` means at that offset, for one argument or more.
 */
export function pinLocalTime(minutesEast) {
  const epoch = new RealDate(0);
  const shift = () => (minutesEast + getTimezoneOffset.call(epoch)) * MINUTE;
  const moved = (/** @type {Date} */ date) => new RealDate(getTime.call(date) + shift());

  /** @type {Record<string, (this: Date, ...args: unknown[]) => unknown>} */
  const methods = /** @type {any} */ (RealDate.prototype);
  for (const name of Object.getOwnPropertyNames(methods)) {
    const method = methods[name];
    if (LOCAL_READER.test(name)) {
      methods[name] = function () {
        const result = method.call(moved(this));
        return typeof result === "string" ? result.replace(/GMT[+-]\d{4}/, zoneName(minutesEast)) : result;
      };
    } else if (LOCAL_WRITER.test(name)) {
      methods[name] = function (...args) {
        return setTime.call(this, Number(method.apply(moved(this), args)) - shift());
      };
    }
  }
  methods.getTimezoneOffset = function () {
    // Negating would make -0 of UTC's.
    return Number.isNaN(getTime.call(this)) ? NaN : 0 - minutesEast;
  };

  const parseLocal = (/** @type {unknown} */ value) => {
    const text = `${value}`;
    return isLocal(text) ? parse(text) - shift() : parse(text);
  };
  RealDate.parse = parseLocal;

  return (args) => {
    if (args.length > 1) return Reflect.apply(UTC, RealDate, args) - minutesEast * MINUTE;
    const [value] = args;
    if (value instanceof RealDate) return getTime.call(value);
    const primitive = isObject(value) ? toPrimitive(value) : value;
    return typeof primitive === "string" ? parseLocal(primitive) : +primitive;
  };
}
