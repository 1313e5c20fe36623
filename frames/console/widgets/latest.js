// Following what is typed, without a request for every key.

/**
 * Calls `load` once the calls have paused, and shows only the newest one's outcome.
 * @template Answer
 * @param {() => Promise<Answer>} load
 * @param {{show: (answer: Answer) => void, fail: (error: Error) => void, pauseMs: number}} options
 */
export function whenSettled(load, { show, fail, pauseMs }) {
  let newest = 0;
  return async () => {
    const own = ++newest;
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (own !== newest) return;
    try {
      const answer = await load();
      if (own === newest) show(answer);
    } catch (error) {
      if (own === newest) fail(/** @type {Error} */ (error));
    }
  };
}
