// The lag of each of the last 300 seconds.

import {byId, show} from "./dom.js";
import {duration} from "./format.js";

const SECONDS = 300;

export function drawChart(lags) {
  const highest = Math.max(0.1, ...lags);
  const decade = 10 ** Math.floor(Math.log10(highest));
  const top = [1, 2, 5, 10].map(step => step * decade).find(step => step >= highest);
  const first = SECONDS - lags.length;
  const points = lags.flatMap((lag, i) => lag === null ? [] : [[first + i, 100 - 100 * lag / top]]);
  const line = points.length ? `M${points.join("L")}` : "";
  byId("line").setAttribute("d", line);
  byId("area").setAttribute("d", line && `${line}V100H${points[0][0]}Z`);
  show("scale-top", duration(top));
  show("scale-middle", duration(top / 2));
}
