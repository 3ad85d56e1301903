// The chosen call, below the timeline.
import { byId, html } from "../elements.js";
import { momentText, timeText } from "../figures.js";
import { fact, placeText } from "./parts.js";

/** @import {Name} from "../names.js" */
/** @import {Call, CallFacts, Run, Study} from "./data.js" */

/** @type {Record<string, string | undefined>} */
const ENDINGS = {
  open: "It was still running at its thread's last record.",
  clipped: "It reaches out of --from and --to, and was cut to fit.",
  unwound: "It had no exit and ended with a caller, so its duration may be too long.",
  negative: "It ended before it began, so its duration is 0.",
};

/**
 * @param {Run} run
 * @param {{call?: Call, name?: Name, thread: string, facts: CallFacts | null, study: Study | null}}
 *   chosen
 */
export function showCall({ health, unit }, { call, name, thread, facts, study }) {
  const element = byId("call");
  element.hidden = !call;
  if (!call) return;
  const ending = ENDINGS[facts?.ending ?? ""];
  const parts = [
    fact(unit.sampled ? "Samples in a row of" : "Call of", name?.label ?? ""),
    fact(unit.sampled ? "Lasting about" : "Duration", timeText(health, call.duration)),
    facts && !unit.sampled && fact("Self", timeText(health, facts.self)),
    fact("Start", momentText(health, call.start, call.duration / 100)),
    thread && fact("On", thread),
    study?.place && fact("Source", html("span", { title: study.place[0] }, placeText(study.place))),
    ...(facts?.values ?? []).map(([key, text]) => fact(`arg.${key}`, text)),
    ending && fact("Caution", html("span", { class: "bad" }, ending)),
  ];
  element.replaceChildren(...parts.filter((part) => part instanceof Element));
}
