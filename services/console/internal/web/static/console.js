// The server draws everything. This only swaps parts of the page for newer ones.

const refreshEvery = 2000;
const headers = { "X-Requested-With": "console" };

async function load(options) {
  const response = await fetch(location.href, { headers, ...options });
  if (response.redirected) location.assign(response.url); // the session has ended
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

let pressing = false;
addEventListener("pointerdown", () => (pressing = true));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (pressing = false));

// A part is left alone while someone is clicking, reading or typing in it.
function inUse(part) {
  const selection = getSelection();
  return pressing || part.querySelector(":popover-open") ||
    (!selection.isCollapsed && part.contains(selection.anchorNode));
}

// The keyboard's place is kept, and how far a wide part was scrolled.
function swap(part, fresh) {
  const place = [...part.querySelectorAll("a, button")].indexOf(document.activeElement);
  const { scrollLeft } = part;
  part.replaceWith(fresh);
  fresh.scrollLeft = scrollLeft;
  fresh.querySelectorAll("a, button")[place]?.focus({ preventScroll: true });
}

async function refresh() {
  const { response, page } = await load({ signal: AbortSignal.timeout(20_000) });
  if (!response.ok) throw new Error(response.statusText);
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !fresh.isEqualNode(part) && !inUse(part)) swap(part, fresh);
  }
}

async function keepCurrent() {
  if (!document.hidden) {
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(keepCurrent, refreshEvery);
}

if (document.querySelector("[data-live]")) setTimeout(keepCurrent, refreshEvery / 4);

// Sent in place, so that a file chosen for a preview is still chosen for the import.
document.querySelector("form[data-updates]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const body = new FormData(form, event.submitter);
  const parts = form.dataset.updates.split(" ").map((id) => document.getElementById(id));
  for (const part of parts) part.replaceChildren();
  form.inert = true;
  try {
    const { response, page } = await load({ method: "POST", body });
    if (!page.getElementById("notice")) { // not a page, so the gateway refused it
      throw new Error(JSON.parse(page.body.textContent).detail ?? response.statusText);
    }
    for (const part of parts) part.replaceWith(page.getElementById(part.id) ?? part);
  } catch (error) {
    const banner = Object.assign(document.createElement("p"), { className: "banner bad", role: "alert" });
    banner.textContent = `That did not go through: ${error.message}. If the file has changed, choose it again.`;
    parts[0].replaceChildren(banner);
  } finally {
    form.inert = false;
  }
});

// A dialog whose form was refused opens again.
document.getElementById(document.body.dataset.failed || "none")?.showPopover();
