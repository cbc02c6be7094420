// Runs before the page is drawn, so that a reader who chose a theme never sees the other.
// Keep it in a file. If a script inside a page opened from disk is the first to use the browser's
// storage, Chromium sometimes loses all that the page then saves.
try {
  document.documentElement.dataset.theme = localStorage.getItem("laev_lite.theme") ?? "";
} catch {
  // A browser that keeps nothing follows the system's theme.
}
