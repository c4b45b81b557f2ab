// What a card does when a request fails.

import {call, NoAnswer} from "./api.js";
import {show} from "./dom.js";

/** Asks for a change, and puts any failure in the note beside the control. Resolves to the answer, or to null. */
export async function change(noteId, method, path, body) {
  show(noteId, "");
  try {
    return await call(method, path, body);
  } catch (failure) {
    // A request that got no answer may have arrived all the same.
    show(noteId, `${failure instanceof NoAnswer ? "Not confirmed" : "Refused"}. ${failure.message}`);
    return null;
  }
}

/** For a card's own polling. When Sideduck does not answer at all, the top of the page says so once. */
export const reportIn = noteId => failure => failure instanceof NoAnswer || show(noteId, failure.message);
