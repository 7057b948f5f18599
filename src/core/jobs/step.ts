// The contract between the job board and the modules that it runs.

/** Which threads may take a step's jobs. The bits lie above a count of jobs, so that one word holds both. */
export enum Takers {
  Caller = 1 << 29,
  Workers = 1 << 30,
  Anyone = Caller | Workers,
}

/** The calling thread's number. Workers count from 1. */
export const CALLER = 0;

/** Jobs that may run side by side. The next step opens when all of them are done. */
export interface Step {
  module: number;
  /** Which of the module's routines this is. */
  entry: number;
  /** The address of what it works on. */
  record: number;
  /** `Anyone` by default. */
  takers?: Takers;
  /** What its jobs count as in the task's log. */
  label?: number;
}

/** What a module exports to have steps. Each thread has an instance of its own. */
export interface StepExports {
  /**
   * Runs on one thread, after all earlier steps, and returns how many jobs the step has. A negative number halts the
   * queue until the task's `onHalt` has run.
   */
  openStep(record: number, thread: number, entry: number): number;
  runJob(record: number, thread: number, entry: number, job: number): void;
}
