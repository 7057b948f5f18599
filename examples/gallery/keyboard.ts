// Who gets a key: a form field, or the demo.

const TEXT_FIELD = "textarea, input:is([type=text], [type=number])";
/** Tweakpane's colour picker, which closes when it loses the focus. */
const POPUP = ".tp-popv";

export function isTyping({ target }: KeyboardEvent): boolean {
  return (target as Element).matches?.(TEXT_FIELD);
}

const isShortcut = ({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean => ctrlKey || metaKey || altKey;

/** Calls `handle` with the `code` of each key press that is meant for the demo, and not for a field or the browser. */
export function onKeyPress(signal: AbortSignal, handle: (code: string) => unknown): void {
  const onKey = (event: KeyboardEvent): void => {
    const isForField = isTyping(event) || event.target instanceof HTMLSelectElement;
    if (!isForField && !isShortcut(event) && !event.repeat) handle(event.code);
  };
  addEventListener("keydown", onKey, { signal });
}

/** Esc in a text field or a popup only leaves it. */
export function blurFieldsOnEscape(page: HTMLElement): void {
  const onKey = (event: KeyboardEvent): void => {
    const field = event.target as HTMLElement;
    if (event.key !== "Escape" || !(isTyping(event) || field.closest(POPUP))) return;
    event.preventDefault();
    field.blur();
  };
  page.addEventListener("keydown", onKey, { capture: true });
}

/** A field that was reached with Tab keeps its keys. One that was clicked keeps only those that edit its text. */
function fieldNeeds(event: KeyboardEvent, wasClicked: boolean): boolean {
  if (isShortcut(event) || ["Tab", "Escape"].includes(event.key)) return true;
  if (!isTyping(event)) return !wasClicked;
  const takesOnlyNumbers = (event.target as HTMLElement).inputMode === "decimal";
  return !(takesOnlyNumbers && /^[\p{L} ]$/u.test(event.key));
}

/**
 * A field keeps the focus after it is used. This passes the keys that it does not need on to the demo, or W would
 * pick "workers" from a list instead of flying, and Space would press a button again.
 */
export function shareKeysWithDemo(panel: HTMLElement): void {
  let wasClicked = false;
  panel.addEventListener("pointerdown", () => (wasClicked = true), { capture: true });
  panel.addEventListener("keyup", ({ key }) => (wasClicked &&= key !== "Tab"));
  const onKey = (event: KeyboardEvent): void => {
    const field = event.target as HTMLElement;
    if (event.key === "Enter" && isTyping(event)) {
      field.blur();
    } else if (!fieldNeeds(event, wasClicked)) {
      event.preventDefault();
      event.stopPropagation();
      field.blur();
      document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  };
  panel.addEventListener("keydown", onKey, { capture: true });
}
