// Keeping the story's end in sight, and the way back to it for a player who has scrolled up.

import { find } from "../common/dom.js";

/** Within so many pixels of the end, the view follows the story. */
const FOLLOW_DISTANCE = 120;
/** So much of the view stays with the story, however tall the game below it is. */
const STORY_SHARE = 0.35;
/** @type {HTMLElement} */
export const scroller = find("#scroller");
/** @type {HTMLButtonElement} */
const latest = find("#latest");
let isFollowing = true;
let lastTop = 0;

/** Returns how far the view is scrolled at the story's end. */
function endPosition() {
  const bottom = scroller.scrollHeight - scroller.clientHeight;
  /** @type {HTMLElement | null} A note lies below the game, and must be seen. */
  const game = scroller.querySelector("#game:not([hidden]):has(~ #note[hidden])");
  return game ? Math.min(bottom, Math.floor(game.offsetTop - STORY_SHARE * scroller.clientHeight)) : bottom;
}

const distanceToEnd = () => endPosition() - scroller.scrollTop;

/** Returns whether the story's end is in sight. */
export const isAtEnd = () => isFollowing || distanceToEnd() < FOLLOW_DISTANCE;

function keepEndInSight() {
  // The position is rounded, and the story may end between two pixels.
  if (isFollowing && distanceToEnd() > -1) scroller.scrollTop = endPosition() + 1;
  latest.hidden = isAtEnd();
}

/** Scrolls to the end of the story, and stays there as it grows. */
export function goToEnd() {
  isFollowing = true;
  keepEndInSight();
}

/** A small move up would otherwise be undone by the next words of a reply. */
function letGo() {
  if (scroller.scrollTop > 0) isFollowing = false;
}

scroller.onscroll = () => {
  const isNearEnd = distanceToEnd() < FOLLOW_DISTANCE;
  if (scroller.scrollTop < lastTop) isFollowing = distanceToEnd() < 1 || (isFollowing && isNearEnd);
  else isFollowing ||= isNearEnd;
  lastTop = scroller.scrollTop;
  latest.hidden = isAtEnd();
};
scroller.addEventListener("wheel", ({ deltaY }) => deltaY < 0 && letGo(), { passive: true });
scroller.addEventListener("touchmove", () => distanceToEnd() >= 1 && letGo(), { passive: true });
latest.onclick = () => {
  goToEnd();
  scroller.focus();
};
const sizes = new ResizeObserver(keepEndInSight);
sizes.observe(find("#column"));
sizes.observe(scroller);
