// The cards' tables. Each is one stop for the Tab key, and the arrow keys move between its buttons.

import {byId, element, keyed, patchChildren} from "./dom.js";
import {count} from "./format.js";

const MOST_ROWS = 500;

/** Each column has a heading, a class name and a function that gives an item's cell. */
export function drawList(id, columns, items, keyOf) {
  const cells = item => columns.map(([heading, className, content]) => {
    const cell = element("td", className, ...[content(item)].flat().filter(Boolean));
    cell.dataset.label = heading;
    return cell;
  });
  const rows = items.slice(0, MOST_ROWS).map(item => keyed(keyOf(item), element("tr", "", ...cells(item))));
  const head = element("tr", "", ...columns.map(([heading, className]) => element("th", className, heading)));
  const parts = [element("thead", "", head), element("tbody", "", ...rows)];
  if (items.length > MOST_ROWS) parts.unshift(element("caption", "", `${count(items.length - MOST_ROWS)} more are not shown.`));
  parts.at(-1).querySelector("button")?.setAttribute("tabindex", "0");
  patchChildren(byId(id), rows.length ? parts.map(part => keyed("part", part)) : []);
}

/** A smaller line under a cell's value. */
export const detail = text => text && element("small", "", text);

/** Text of any length, which wraps and then scrolls. */
export function longText(text) {
  const box = element("div", "long", text);
  box.tabIndex = -1;
  return box;
}

export function rowButton(text, subject) {
  const button = element("button", "quiet", text);
  button.tabIndex = -1;
  button.setAttribute("aria-label", `${text}: ${subject}`);
  return button;
}

/** Calls the action with the key of the row whose button was pressed. */
export function onRowButton(id, action) {
  const list = byId(id);
  list.addEventListener("click", ({target}) => target.matches("button") && action(target.closest("tr").dataset.key));
  list.addEventListener("keydown", event => {
    const buttons = [...list.querySelectorAll("button")];
    const at = buttons.indexOf(event.target);
    const next = buttons[{ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1}[event.key]];
    if (at >= 0 && next) {
      event.preventDefault();
      next.focus();
    }
  });
}
