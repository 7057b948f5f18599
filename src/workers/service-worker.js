// Makes a site cross-origin isolated where its host cannot set headers. Put this file in the site's top folder, and
// load it with a plain <script src> on each page. There it registers itself as the service worker that adds the headers.
// It is JavaScript, and imports nothing, because sites copy it as it is.
(() => {
  /** It holds a time and not a flag, because Chromium can lose the removal of a key when a page becomes isolated. */
  const RELOADED_AT = "rastile-service-worker-reloaded-at";
  /** A navigation that starts this soon after our reload is that reload. */
  const RELOAD_MS = 2000;
  /** Only these responses need the headers. All others go to the network untouched. */
  const DESTINATIONS = ["document", "iframe", "frame", "worker", "sharedworker"];

  /** A response with one of these must have no body, not even an empty one. */
  const BODILESS_STATUSES = [204, 205, 304];

  /** @param {Request} request */
  async function fetchIsolated(request) {
    const response = await fetch(request);
    const { status, statusText } = response;
    // These cannot be copied. 0 is a page's redirect, which the browser follows before it asks again.
    if (status < 200 || status > 599) return response;
    // `fetch` follows a worker's redirect itself. A copy would lose the final URL, from which the worker's imports start.
    if (response.redirected) {
      await response.body?.cancel();
      return Response.redirect(response.url);
    }
    const headers = new Headers(response.headers);
    headers.set("Cross-Origin-Opener-Policy", "same-origin");
    headers.set("Cross-Origin-Embedder-Policy", "require-corp");
    return new Response(BODILESS_STATUSES.includes(status) ? null : response.body, { status, statusText, headers });
  }

  /** @param {any} worker The worker's global scope, whose types cannot be loaded along with the DOM's. */
  function addHeaders(worker) {
    worker.oninstall = () => worker.skipWaiting();
    worker.onfetch = (/** @type {{ request: Request, respondWith(response: Promise<Response>): void }} */ event) => {
      if (DESTINATIONS.includes(event.request.destination)) event.respondWith(fetchIsolated(event.request));
    };
  }

  /** @param {string} script This file's URL. */
  async function isolatePage(script) {
    if (crossOriginIsolated) return;
    if (!navigator.serviceWorker) throw new Error("there are no service workers here. They need HTTPS or localhost");
    if (window !== top) throw new Error("a frame cannot be isolated unless the page around it is, and allows it");
    const hasReloaded = performance.timeOrigin - Number(sessionStorage.getItem(RELOADED_AT)) < RELOAD_MS;
    if (hasReloaded) throw new Error("the browser loaded it past the service worker");
    const scope = new URL(".", script).href;
    if (!location.href.startsWith(scope)) throw new Error(`it is outside the service worker's folder, ${scope}`);
    // A folder has one service worker, and the site's own must not be thrown out.
    const present = await navigator.serviceWorker.getRegistration();
    const rival = present?.active?.scriptURL;
    if (present && present.scope.length >= scope.length && rival && rival !== script) {
      throw new Error(`it has another service worker, ${rival}. Add the headers there`);
    }
    const registration = await navigator.serviceWorker.register(script);
    const arriving = registration.installing ?? registration.waiting;
    while (arriving && !registration.active && arriving.state !== "redundant") {
      await new Promise((resolve) => arriving.addEventListener("statechange", resolve, { once: true }));
    }
    sessionStorage.setItem(RELOADED_AT, String(Date.now()));
    location.reload();
  }

  if (typeof document === "undefined") addHeaders(self);
  else {
    isolatePage(/** @type {HTMLScriptElement} */ (document.currentScript).src).catch((error) => {
      console.warn(`rastile's service worker cannot isolate this page: ${error.message}.`);
    });
  }
})();
