// The static site's service worker. Every file but the page has its version in its path, so a copy is never stale.

/** @param {Spec} scope @param {string} version @param {string[]} files */
export function serve(scope, version, files) {
  // Other sites may share this origin, as on GitHub Pages.
  const family = `fitscape ${scope.registration.scope} `;
  const PATIENCE_MS = 2500;
  /** @type {RequestInit} */
  const quietly = { referrerPolicy: "no-referrer" };

  async function install() {
    const cache = await caches.open(family + version);
    const keep = async (/** @type {string} */ file) => {
      const held = await caches.match(file);
      return held ? cache.put(file, held) : cache.add(new Request(file, quietly));
    };
    await Promise.all([cache.add(new Request("./", { ...quietly, cache: "no-cache" })), ...files.map(keep)]);
    await scope.skipWaiting();
  }

  async function activate() {
    for (const name of await caches.keys())
      if (name.startsWith(family) && name !== family + version) await caches.delete(name);
    await scope.clients.claim();
  }

  /** The newest page if the network gives it soon, and else the one that goes with the kept files. */
  async function page() {
    const kept = await caches.match("./", { cacheName: family + version });
    const signal = kept && AbortSignal.timeout(PATIENCE_MS);
    const fresh = await fetch("./", { ...quietly, cache: "no-cache", signal }).catch(() => undefined);
    return fresh?.ok ? fresh : (kept ?? fresh ?? Response.error());
  }

  scope.oninstall = (/** @type {Spec} */ event) => event.waitUntil(install());
  scope.onactivate = (/** @type {Spec} */ event) => event.waitUntil(activate());
  scope.onfetch = (/** @type {Spec} */ event) => {
    const { request } = event;
    const isPage = request.url.split(/[?#]/)[0].replace(/index\.html$/, "") === scope.registration.scope;
    // The page asks for a reload after a damaged download.
    if (!isPage && request.cache === "reload") return;
    event.respondWith(isPage ? page() : caches.match(request).then((kept) => kept ?? fetch(request)));
  };
}
