/** In capacities: the most that a small call holds, and the room beyond the capacity that only small calls may use. */
const SMALL_SHARE = 0.25;
const SMALL_HEADROOM = 0.75;

export interface Reservation {
  /** Resolves once it holds that many bytes in all. It rejects if it is released first. */
  growTo(bytes: number): Promise<void>;
  release(): void;
}

interface Account {
  held: number;
  wanted: number;
  waiters: { resolve(): void; reject(reason: unknown): void }[];
}

/**
 * A semaphore that counts bytes. Calls wait, oldest first, until there is room for what they need.
 *
 * Small calls have headroom of their own, so they do not wait for large ones. One call at a time may overdraw by any
 * amount: that admits a call larger than the capacity, and keeps calls that grow from waiting for each other for ever.
 */
export class MemoryGate {
  readonly #capacity: number;
  /** Oldest first. */
  readonly #accounts = new Set<Account>();
  #overdrawn: Account | undefined;
  /** Held by all but the overdrawn account. */
  #total = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Takes a place in the queue, with no bytes yet. An abort ends its waits with the signal's reason. */
  reserve(signal?: AbortSignal): Reservation {
    const account: Account = { held: 0, wanted: 0, waiters: [] };
    const endWaits = (): void => {
      account.wanted = account.held;
      for (const { reject } of account.waiters.splice(0)) reject(signal?.reason);
    };
    this.#accounts.add(account);
    signal?.addEventListener("abort", endWaits);
    return {
      growTo: (bytes) =>
        new Promise((resolve, reject) => {
          if (signal?.aborted || !this.#accounts.has(account)) return reject(signal?.reason);
          account.wanted = Math.max(account.wanted, bytes);
          account.waiters.push({ resolve, reject });
          this.#admit(account);
        }),
      release: () => {
        if (!this.#accounts.delete(account)) return;
        signal?.removeEventListener("abort", endWaits);
        endWaits();
        if (account === this.#overdrawn) this.#overdrawn = undefined;
        else this.#total -= account.held;
        for (const other of this.#accounts) if (other.waiters.length > 0) this.#admit(other);
      },
    };
  }

  #admit(account: Account): void {
    const { held, wanted } = account;
    if (wanted > held && account !== this.#overdrawn) {
      const limit = this.#capacity * (wanted <= SMALL_SHARE * this.#capacity ? 1 + SMALL_HEADROOM : 1);
      if (this.#total - held + wanted <= limit) this.#total += wanted - held;
      else if (this.#overdrawn) return;
      else [this.#overdrawn, this.#total] = [account, this.#total - held];
    }
    account.held = wanted;
    for (const { resolve } of account.waiters.splice(0)) resolve();
  }
}
