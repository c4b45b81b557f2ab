// Starts the cards, and hands them the status.

import {poll} from "./api.js";
import {drawChart} from "./chart.js";
import {startDrift} from "./drift.js";
import {clock} from "./format.js";
import {drawLake} from "./lake.js";
import {drawLog} from "./log.js";
import {drawOverview, startOverview} from "./overview.js";
import {offerDatabases, startQuery} from "./query.js";
import {startStatements} from "./statements.js";
import {LOST} from "./states.js";
import {drawTables, startTables} from "./tables.js";
import {startVerification} from "./verification.js";

const {classList} = document.body;
let lastStatus = {notices: [], tables: []};
let lastAnswer = null;

function draw(status) {
  classList.toggle("lost", status.state === LOST);
  drawOverview(status);
  drawTables(status);
  drawLake(status);
}

function drawStatus(status) {
  lastStatus = status;
  lastAnswer = Date.now();
  draw(status);
  offerDatabases(status.tables);
}

function drawSilence(failure) {
  const age = lastAnswer ? ` The figures below are from ${clock(lastAnswer)}.` : "";
  const problem = `${failure.message.replace(/\.?$/, ".")} This page keeps trying.${age}`;
  draw({...lastStatus, state: LOST, problem});
}

function drawHistory(history) {
  drawChart(history.lag_seconds);
  drawLog(history.log);
  if (history.admin && !classList.contains("administrator")) {
    classList.add("administrator");
    startDrift();
    startVerification();
  }
}

startOverview(poll("status", 1, drawStatus, drawSilence));
poll("history", 1, drawHistory, () => {});
startTables();
startQuery();
startStatements();
