// The entry of a page that has nothing else, to weigh it.
import show from "./pages/mesh.js";

globalThis.outcome = show();
