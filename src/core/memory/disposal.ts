/** Pools listen here, and drop their copies of whatever had the id. */
export const disposalListeners: Set<(id: number) => void> = new Set();

export function announceDisposal(id: number): void {
  for (const listener of disposalListeners) listener(id);
}
