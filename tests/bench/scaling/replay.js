// Replays the jobs of a one-thread frame on more threads. It is a model: it knows the jobs and their order, and
// nothing of memory bandwidth, shared caches or clock speeds.
import { sum } from "../statistics.js";

/** Assumed for each step that several threads share: waking them, and hearing that the last is done. */
export const HAND_OVER_MS = 0.05;
const CALLER_STAGES = ["snapshot", "present"];
const PRESENTING = "present: on the caller alone";

/**
 * A one-thread frame as steps of job times. The pause after a job is the cost of taking the next, and so part of the
 * job. All other time outside jobs is the caller's, and counts as the stage `rest`.
 */
export function toSteps({ timeline, frameMs }, rest = "between steps") {
  const steps = [];
  for (const [index, { stage, step, startMs, endMs }] of timeline.entries()) {
    const next = timeline[index + 1];
    if (timeline[index - 1]?.step !== step) steps.push({ stage, jobs: [] });
    steps.at(-1).jobs.push((next?.step === step ? next.startMs : endMs) - startMs);
  }
  const betweenMs = frameMs - sum(steps.map(({ jobs }) => sum(jobs)));
  return [
    ...steps.map((step) => ({ ...step, isSerial: CALLER_STAGES.includes(step.stage) })),
    { stage: rest, jobs: [Math.max(betweenMs, 0)], isSerial: true },
  ];
}

/** Cuts the longest of a stage's jobs into equal parts, at no cost, until the stage has `jobCount`. */
export function cutJobs(steps, stage, jobCount) {
  const cuts = steps.map((step) => step.jobs.map((ms) => ({ ms, parts: 1 })));
  const own = cuts.filter((_, index) => steps[index].stage === stage).flat();
  for (let count = own.length; count > 0 && count < jobCount; count++) {
    own.reduce((longest, job) => (job.ms / job.parts > longest.ms / longest.parts ? job : longest)).parts++;
  }
  const partsOf = ({ ms, parts }) => Array(parts).fill(ms / parts);
  return steps.map((step, index) => ({ ...step, jobs: cuts[index].flatMap(partsOf) }));
}

/** When the last job ends, if each goes in turn to the thread that is free first. The caller may join in late. */
function finishMs(jobs, threads, lateMs = 0) {
  const freeAt = [lateMs, ...Array(threads - 1).fill(0)];
  let endMs = 0;
  for (const ms of jobs) {
    const thread = freeAt.indexOf(Math.min(...freeAt));
    freeAt[thread] += ms;
    endMs = Math.max(endMs, freeAt[thread]);
  }
  return endMs;
}

function causeOfWaiting({ stage, jobs, isSerial }, threads) {
  if (isSerial) return `${stage}: on the caller alone`;
  if (jobs.length < threads) return `${stage}: fewer jobs than threads`;
  return Math.max(...jobs) > sum(jobs) / threads ? `${stage}: one long job` : `${stage}: uneven last jobs`;
}

/**
 * The frame's time on `threads`, and the cause that adds most to what an even share of the work would take. As the
 * shared steps begin, the caller first spends `presentMs` on the frame before.
 */
export function replay(steps, threads, presentMs = 0) {
  const losses = new Map();
  const lose = (cause, ms) => losses.set(cause, (losses.get(cause) ?? 0) + ms);
  let lateMs = presentMs;
  for (const step of steps) {
    const stepMs = finishMs(step.jobs, step.isSerial ? 1 : threads);
    lose(causeOfWaiting(step, threads), stepMs - sum(step.jobs) / threads);
    if (step.isSerial) continue;
    const handOverMs = threads > 1 && step.jobs.length > 1 ? HAND_OVER_MS : 0;
    const withoutCallerMs = finishMs(step.jobs, threads, lateMs);
    lose("hand-overs between steps", handOverMs);
    lose(PRESENTING, withoutCallerMs - stepMs);
    lateMs = Math.max(lateMs - withoutCallerMs - handOverMs, 0);
  }
  lose(PRESENTING, lateMs - presentMs / threads);
  const workMs = presentMs + sum(steps.map(({ jobs }) => sum(jobs)));
  const frameMs = workMs / threads + sum([...losses.values()]);
  const [cause, lostMs] = [...losses].reduce((worst, loss) => (loss[1] > worst[1] ? loss : worst));
  return { frameMs, speedUp: workMs / frameMs, limit: { cause, share: lostMs / frameMs } };
}
