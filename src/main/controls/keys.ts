/** For each action, the `code`s of its keys. Codes name places on the keyboard, so WASD is the same in any layout. */
export type KeyBindings<Action extends string> = Readonly<Record<Action, readonly string[]>>;

/** Fields that take no text. They keep the focus after a click, so they must get only the keys that they use. */
const BUTTONS =
  "button, summary, input:is([type=button], [type=checkbox], [type=color], [type=file], [type=image], [type=reset], [type=submit])";
const SLIDERS = "input[type=range]";
const RADIO_BUTTONS = "input[type=radio]";

/** Whether the key is meant for the page: a shortcut, typing in a form, Space on a button, or arrows on a slider. */
function isForThePage(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  // The path leads into shadow trees, where `target` stops at the host.
  const target = event.composedPath()[0] as Partial<HTMLElement>;
  const [isSpace, isArrow] = [event.code === "Space", event.code.startsWith("Arrow")];
  if (target.matches?.(BUTTONS)) return isSpace;
  if (target.matches?.(SLIDERS)) return isArrow;
  if (target.matches?.(RADIO_BUTTONS)) return isSpace || isArrow;
  return Boolean(target.isContentEditable || target.matches?.("input, textarea, select"));
}

/**
 * Tells which actions the keyboard asks for.
 *
 * @example
 * const keys = new Keys({ left: ["KeyA"], right: ["KeyD"] });
 * keys.listen(canvas, signal);
 * const { left, right } = keys.read();
 * ship.position.x += (right - left) * dt;
 */
export class Keys<Action extends string> {
  readonly #bindings: KeyBindings<Action>;
  readonly #held = new Set<string>();
  /** Those that went down since the last reading, so that a tap between two slow frames is not lost. */
  readonly #tapped = new Set<string>();

  constructor(bindings: KeyBindings<Action>) {
    this.#bindings = bindings;
  }

  /** Listens to the whole page of the element, until the signal is aborted. */
  listen({ ownerDocument: page }: HTMLElement, signal: AbortSignal): void {
    const releaseAll = (): void => {
      this.#held.clear();
      this.#tapped.clear();
    };
    const release = ({ code, key }: KeyboardEvent): void => {
      // macOS reports no key that goes up while Command is down.
      if (key === "Meta") this.#held.clear();
      else this.#held.delete(code);
    };
    page.addEventListener("keydown", (event) => this.#press(event), { signal });
    // In the capture phase, so that no field can stop it.
    page.addEventListener("keyup", release, { signal, capture: true });
    // Another window or a menu would get the `keyup`, and the keys would stick.
    page.defaultView?.addEventListener("blur", releaseAll, { signal });
    page.addEventListener("contextmenu", (event) => event.defaultPrevented || releaseAll(), { signal });
    signal.addEventListener("abort", releaseAll);
  }

  /** 1 for each action with a key that has been down since the last reading, and 0 for the others. */
  read(): Record<Action, number> {
    const isDown = (code: string): boolean => this.#held.has(code) || this.#tapped.has(code);
    const actions = {} as Record<Action, number>;
    for (const action in this.#bindings) actions[action] = Number(this.#bindings[action].some(isDown));
    this.#tapped.clear();
    return actions;
  }

  #press(event: KeyboardEvent): void {
    const isBound = Object.values<readonly string[]>(this.#bindings).some((codes) => codes.includes(event.code));
    if (!isBound || isForThePage(event)) return;
    // Space and the arrows would scroll.
    event.preventDefault();
    this.#held.add(event.code);
    if (!event.repeat) this.#tapped.add(event.code);
  }
}
