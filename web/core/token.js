// The access token. It lives in sessionStorage, which other localhost ports cannot read, unlike a cookie.

export const token = () => sessionStorage.getItem('token');

/** @param {string} value Anything that could not be sent in a header or as a subprotocol is dropped. */
export const setToken = (value) => sessionStorage.setItem('token', value.replace(/[^\w.~-]/g, ''));

/**
 * Moves the token out of /#token=..., so that it stays out of the history and of shared links.
 * @param {string} hash To put in its place.
 * @returns {boolean} Whether there was one.
 */
export function takeTokenFromUrl(hash) {
  const value = location.hash.match(/^#token=([^&]*)/)?.[1];
  if (value === undefined) return false;
  setToken(value);
  history.replaceState(null, '', location.pathname + hash);
  return true;
}
