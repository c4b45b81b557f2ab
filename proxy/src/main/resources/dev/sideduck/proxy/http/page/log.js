// The latest log entries, newest first.

import {byId, element, keyed, patchChildren} from "./dom.js";
import {clock} from "./format.js";

function item({number, time, level, message}) {
  const when = element("time", "", clock(time));
  when.title = time;
  return keyed(number, element("li", "", when, element("span", level, level), element("span", "", message)));
}

export const drawLog = entries => patchChildren(byId("log"), entries.map(item).reverse());
