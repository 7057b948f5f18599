// How a compiled routine is called. This file compiles as both AssemblyScript and TypeScript.

/** Its two entries. Both take the address of a call. */
export enum ShaderEntry {
  /** Computes the invariants, from the parameter. */
  Prepare,
  /** Runs the routine for each record. */
  Run,
}

/** The byte offsets of a call's words. */
export enum Call {
  Parameter = 0,
  Invariants = 4,
  /** There is at least one, and their number is a multiple of the vectors in flight. */
  Records = 8,
  RecordsEnd = 12,
  Private = 16,
  /** Set to 1 if a loop ran for so long that it was given up. */
  IsExhausted = 20,
  /** Every trip of a loop changes it, so that a slow shader is not taken for a dead thread. */
  Pulse = 24,
  /** The routine sets it before it calls a subroutine. */
  SubroutineRecord = 28,
  /** For a routine that calls out: the module whose `HOST_ENTRY` it calls, with the address of this record. */
  Host = 32,
  /** It sets these to the arguments of the two vectors in flight. With one in flight, they are the same. */
  FirstArguments = 36,
  SecondArguments = 40,
}
/** Among the host's exports, after `openStep` and `runJob`. */
export const HOST_ENTRY = 2;
/** A cache line, since each thread writes its own. */
export const CALL_BYTES = 64;

/** For each vector in flight: its arrays, and the record of its subroutines. A routine with any has two at most. */
export const MAX_PRIVATE_BYTES = (1 << 18) + 256;
