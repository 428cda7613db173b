// The scene's parameters in the address bar. A server has to read them, so there they are the query. On the static
// site they are the fragment, which a browser sends to nobody. Either host opens the other's links.

/** These belong to the host, and always stand in the query. */
const HOST_PARAMETERS = ["embed", "embed_options"];
let inFragment = false;

/** @param {string} text @param {boolean} hosts Whether to give the host's parameters, or the others. */
function parameters(text, hosts) {
  const all = [...new URLSearchParams(text.slice(1))];
  return new URLSearchParams(all.filter(([name]) => HOST_PARAMETERS.includes(name) === hosts));
}

export function addressNow() {
  const { search, hash } = location;
  // A fragment such as #top is only an anchor.
  const fragment = parameters(hash, false);
  return Object.fromEntries(hash.includes("=") && fragment.size ? fragment : parameters(search, false));
}

/** @param {string} address As a query. @param {boolean} push @returns {boolean} Whether the bar has changed. */
export function writeAddress(address, push) {
  const hosts = String(parameters(`${location.search || "?"}&${location.hash.slice(1)}`, true));
  const [query, fragment] = inFragment ? [hosts, address] : [[hosts, address].filter(Boolean).join("&"), ""];
  const same = (/** @type {string} */ wanted, /** @type {string} */ now) =>
    String(new URLSearchParams(wanted)) === String(new URLSearchParams(now.slice(1)));
  if (same(query, location.search) && same(fragment, location.hash)) return false;
  const url = location.pathname + (query && `?${query}`) + (fragment && `#${fragment}`);
  try {
    history[push ? "pushState" : "replaceState"](history.state, "", url);
    return true;
  } catch (error) {
    console.warn(error); // Safari refuses more than a hundred changes in ten seconds.
    return false;
  }
}

export function keepAddressInFragment() {
  inFragment = true;
  const { search, hash } = location;
  // As it was spelled, unless it has to move.
  if (parameters(search, false).size || parameters(hash, true).size)
    writeAddress(String(new URLSearchParams(addressNow())), false);
}

/** Community Cloud runs the app in a frame under /~/+/, which is not the address to hand out. */
export function baseAddress() {
  return location.origin + location.pathname.replace(/\/~\/\+\/?$/, "/");
}
