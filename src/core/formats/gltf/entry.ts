import { describe } from "../../check.ts";
import { type ErrorCode, RastileError } from "../../errors.ts";

type Json = Record<string, unknown>;

const LONGEST_SHOWN = 80;
/** A number beyond this would be infinite as a float. */
const LARGEST_FLOAT = 3.4e38;

function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isFloat(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) <= LARGEST_FLOAT;
}

/**
 * An object of a glTF file's JSON that knows its path, such as `meshes[2].primitives[0]`. Each getter checks what it
 * gives, and a property without a fallback is required. One object always has the same entry, so entries can be keys.
 */
export class Entry {
  readonly fileName: string;
  readonly path: string;
  readonly #json: Json;
  readonly #root: Entry;
  readonly #children = new Map<string, Entry>();
  readonly #lists = new Map<string, Entry[]>();

  constructor(json: unknown, fileName: string, path = "", root?: Entry) {
    this.fileName = fileName;
    this.path = path;
    this.#root = root ?? this;
    this.#json = isObject(json) ? json : this.fail(`expected an object, not ${describe(json).slice(0, LONGEST_SHOWN)}`);
  }

  get root(): Entry {
    return this.#root;
  }

  /** The file and the place in it, for messages. */
  get location(): string {
    return this.path ? `${this.fileName}, ${this.path}` : this.fileName;
  }

  get name(): string {
    return typeof this.#json.name === "string" ? this.#json.name : "";
  }

  get keys(): string[] {
    return Object.keys(this.#json);
  }

  /** Some exporters write `null` for what they leave out. */
  has(key: string): boolean {
    return this.#get(key) !== undefined;
  }

  string(key: string, fallback?: string): string {
    const value = this.#get(key) ?? fallback;
    return typeof value === "string" ? value : this.#refuse(key, "a string", value);
  }

  flag(key: string, fallback = false): boolean {
    const value = this.#get(key) ?? fallback;
    return typeof value === "boolean" ? value : this.#refuse(key, "true or false", value);
  }

  number(key: string, fallback?: number): number {
    const value = this.#get(key) ?? fallback;
    return isFloat(value) ? value : this.#refuse(key, "a finite number", value);
  }

  /** A number clamped to 0 to 1, since exporters overshoot. */
  fraction(key: string, fallback: number): number {
    return Math.min(Math.max(this.number(key, fallback), 0), 1);
  }

  /** A whole number from 0 up. */
  count(key: string, fallback?: number): number {
    const value = this.#get(key) ?? fallback;
    const isCount = Number.isSafeInteger(value) && (value as number) >= 0;
    return isCount ? (value as number) : this.#refuse(key, "a whole number of at least 0", value);
  }

  /** As many numbers as the fallback has, or any number of them if there is none. */
  numbers<List extends number[]>(key: string, fallback?: [...List]): List {
    const value = this.#get(key) ?? fallback ?? [];
    if (!Array.isArray(value) || value.length !== (fallback ?? value).length) {
      this.#refuse(key, `${fallback?.length ?? "a list of"} numbers`, value);
    }
    const wrong = value.findIndex((item) => !isFloat(item));
    return wrong < 0 ? (value as List) : this.#refuse(`${key}[${wrong}]`, "a finite number", value[wrong]);
  }

  strings(key: string): string[] {
    const value = this.#array(key);
    return value.every((item) => typeof item === "string") ? value : this.#refuse(key, "a list of strings", value);
  }

  /** Looks the property's value up in `table`. */
  choice<Meaning>(key: string, table: Readonly<Record<string, Meaning>>, fallback?: string | number): Meaning {
    const value = this.#get(key) ?? fallback;
    if (typeof value !== "object" && Object.hasOwn(table, value as string)) return table[value as string];
    return this.#refuse(key, `one of ${Object.keys(table).join(", ")}`, value);
  }

  /** An object that is left out is an empty one, whose properties have their fallbacks. */
  child(key: string): Entry {
    const child = this.#children.get(key) ?? this.#entry(this.#get(key) ?? {}, key);
    this.#children.set(key, child);
    return child;
  }

  extension(name: string): Entry | undefined {
    const extensions = this.has("extensions") ? this.child("extensions") : undefined;
    return extensions?.has(name) ? extensions.child(name) : undefined;
  }

  list(key: string): readonly Entry[] {
    const list = this.#lists.get(key) ?? this.#array(key).map((item, index) => this.#entry(item, `${key}[${index}]`));
    this.#lists.set(key, list);
    return list;
  }

  /** The entry that the property numbers, in a list of the file's root unless another owner is given. */
  link(key: string, listName: string, owner = this.#root): Entry {
    return this.#follow(key, this.#get(key), listName, owner);
  }

  links(key: string, listName: string, owner = this.#root): Entry[] {
    return this.#array(key).map((index, place) => this.#follow(`${key}[${place}]`, index, listName, owner));
  }

  /** Runs a scene constructor. If that refuses a value, the error names this entry. */
  build<Result>(construct: () => Result): Result {
    try {
      return construct();
    } catch (error) {
      const isRefusal = error instanceof RastileError && ["invalid-argument", "out-of-range"].includes(error.code);
      if (isRefusal) this.fail(error.message);
      throw error;
    }
  }

  fail(reason: string, code: ErrorCode = "invalid-file"): never {
    throw new RastileError(code, `${this.location}: ${reason}`);
  }

  #get(key: string): unknown {
    return this.#json[key] ?? undefined;
  }

  #array(key: string): unknown[] {
    const value = this.#get(key) ?? [];
    return Array.isArray(value) ? value : this.#refuse(key, "a list", value);
  }

  #entry(json: unknown, step: string): Entry {
    return new Entry(json, this.fileName, this.path ? `${this.path}.${step}` : step, this.#root);
  }

  #follow(key: string, index: unknown, listName: string, owner: Entry): Entry {
    const list = owner.list(listName);
    const linked = typeof index === "number" ? list[index] : undefined;
    return linked ?? this.#refuse(key, `the index of one of the ${list.length} ${listName}`, index);
  }

  #refuse(key: string, allowed: string, value: unknown): never {
    if (value === undefined) this.fail(`${key} is missing`);
    return this.fail(`${key} must be ${allowed}, not ${describe(value).slice(0, LONGEST_SHOWN)}`);
  }
}

/** Memoizes a function of an entry. */
export function onceEach<Result>(make: (entry: Entry) => Result): (entry: Entry) => Result {
  const made = new Map<Entry, Result>();
  return (entry) => {
    if (!made.has(entry)) made.set(entry, make(entry));
    return made.get(entry) as Result;
  };
}
