// The page that the one-time address leads to. Storage, unlike a cookie, belongs to this port alone.
localStorage.setItem(
  "key",
  document.querySelector("meta[name=key]")?.getAttribute("content") ?? "",
);
location.replace("/");
