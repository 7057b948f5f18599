const CSS = `
:host {
  display: block;
  position: relative;
  aspect-ratio: 4 / 3;
  overflow: hidden;
  /* A finger that moves up or down scrolls the page, unless the viewer is a tool in its own right. */
  touch-action: pan-y;
}
/* A natural width that can shrink to 0, for parents that size their children by their content, as flex does. */
:host::before { content: ""; display: grid; grid-template-columns: minmax(0, 640px); }
:host([controls]) { touch-action: none; }
:host([hidden]), [hidden] { display: none !important; }

.column { position: absolute; inset: 0; display: flex; flex-direction: column; touch-action: inherit; container-type: inline-size; }
.picture { position: relative; flex: 1; touch-action: inherit; }
canvas, slot { position: absolute; inset: 0; width: 100%; height: 100%; }
canvas { touch-action: inherit !important; cursor: grab; outline-offset: -3px; }
canvas:active { cursor: grabbing; }
canvas.empty { opacity: 0; }
slot { display: grid; grid-template: 100% / 100%; place-items: center; }
::slotted(img) { width: 100%; height: 100%; object-fit: contain; }
progress { position: absolute; inset: 0 0 auto; width: 100%; height: 4px; }

[part~="message"], [part~="toolbar"] {
  box-sizing: border-box;
  display: flex;
  max-height: 40%;
  background: #1b2030;
  color: #e6e9f2;
  color-scheme: dark;
  font: 13px / 1.4 system-ui, sans-serif;
}
[part~="message"] {
  position: absolute;
  inset: 12px 12px auto;
  width: fit-content;
  margin: 0 auto;
  padding: 4px 4px 4px 14px;
  border-radius: 10px;
}
[part~="message"] span { padding: 7px 4px 7px 0; overflow: auto; overflow-wrap: anywhere; white-space: pre-line; }
[part~="message"] button { flex: none; font-size: 18px; }
[part~="message"] button::before { content: "\\d7"; }
[part~="toolbar"] { flex-wrap: wrap; justify-content: center; gap: 4px; padding: 5px; overflow: auto; touch-action: pan-y; }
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
/* As wide as a phone, it has room for few rows. */
@container (width < 480px) {
  [part~="toolbar"] { gap: 0 2px; padding: 3px; font-size: 12px; }
  [part~="toolbar"] > * { max-width: 110px; height: 28px; margin: 0; padding: 0 6px; field-sizing: content; }
}
`;

const sheets = new WeakMap<Document, CSSStyleSheet>();

/**
 * One sheet for all the viewers of a document, since a sheet serves only the document that made it. Unlike a style
 * element, it works under any Content-Security-Policy. A document with no window, such as a template's, gets none.
 */
export function stylesFor(document: Document): CSSStyleSheet[] {
  if (!document.defaultView) return [];
  let sheet = sheets.get(document);
  if (!sheet) {
    sheet = new document.defaultView.CSSStyleSheet();
    sheet.replaceSync(CSS);
    sheets.set(document, sheet);
  }
  return [sheet];
}
