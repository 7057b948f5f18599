const CSS = `
:host {
  display: block;
  position: relative;
  aspect-ratio: 4 / 3;
  overflow: hidden;
  /* A finger that moves up or down scrolls the page, unless the viewer is a tool in its own right. */
  touch-action: pan-y;
}
:host([controls]) { touch-action: none; }
:host([hidden]), [hidden] { display: none !important; }

canvas, slot { position: absolute; inset: 0; width: 100%; height: 100%; }
canvas { touch-action: inherit !important; cursor: grab; outline-offset: -3px; }
canvas:active { cursor: grabbing; }
canvas.empty { opacity: 0; }
slot { display: grid; grid-template: 100% / 100%; place-items: center; }
::slotted(img) { width: 100%; height: 100%; object-fit: contain; }
progress { position: absolute; inset: 0 0 auto; width: 100%; height: 4px; }

[part~="message"], [part~="toolbar"] {
  position: absolute;
  inset-inline: 12px;
  box-sizing: border-box;
  width: fit-content;
  margin: 0 auto;
  border-radius: 10px;
  background: #1b2030;
  color: #e6e9f2;
  color-scheme: dark;
  font: 13px / 1.4 system-ui, sans-serif;
}
[part~="message"] { top: 12px; max-height: 40%; padding: 8px 14px; overflow: auto; overflow-wrap: anywhere; white-space: pre-line; }
[part~="message"]:empty { display: none; }
[part~="toolbar"] { bottom: 12px; display: flex; flex-wrap: wrap; justify-content: center; gap: 4px; padding: 5px; }
button, select {
  max-width: 150px;
  height: 32px;
  padding: 0 10px;
  border: 0;
  border-radius: 6px;
  background: #1b2030;
  color: inherit;
  font: inherit;
  cursor: pointer;
}
button:hover, select:hover { background: #2f374d; }
button[aria-pressed="true"] { background: #ffb454; color: #1b2030; }
input { width: 120px; accent-color: #ffb454; }
`;

let sheet: CSSStyleSheet | undefined;

/** One sheet for all viewers. Unlike a style element, it needs no leave from a page's Content-Security-Policy. */
export function viewerStyles(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(CSS);
  }
  return sheet;
}
