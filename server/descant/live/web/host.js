// Joins the live page to the Descant that served it. Every address here is under the page's own,
// which holds the token.
const GONE =
  "Descant is no longer serving this page, so nothing here can be played or changed. " +
  "Start the preview again.";

const tab = crypto.randomUUID();
const listeners = [];
const otherTabs = new BroadcastChannel(location.pathname);

function tell(event) {
  for (const listener of listeners) listener(event);
}

function tellEveryTab(event) {
  otherTabs.postMessage(event);
  tell(event);
}

// A browser opens only six connections to one server, so one tab listens for them all.
let listening = new AbortController();
function listenInTurn(steal) {
  listening.abort();
  listening = new AbortController();
  const { signal } = listening;
  const listen = () =>
    new Promise((done) => {
      if (signal.aborted) return done();
      const events = new EventSource("events");
      events.onmessage = ({ data }) => tellEveryTab(JSON.parse(data));
      // The page then asks for the roll, and learns what it missed, or that Descant is gone.
      let isLost = false;
      events.onopen = () => {
        isLost = false;
        tellEveryTab({ kind: "changed" });
      };
      events.onerror = () => {
        if (!isLost) for (const kind of ["stop", "changed"]) tellEveryTab({ kind });
        isLost = true;
      };
      signal.onabort = () => done(events.close());
    });
  navigator.locks
    .request(location.pathname, steal ? { steal } : { signal }, listen)
    .catch(() => signal.aborted || listenInTurn(false));
}

async function ask(method, params = {}) {
  try {
    const answer = await fetch("ask", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ tab, method, params }),
    });
    return await answer.json();
  } catch {
    return { error: GONE };
  }
}

mountLive(document.querySelector("#live"), {
  ask,
  listen: (listener) => listeners.push(listener),
  load: () => JSON.parse(sessionStorage.getItem("view")) ?? undefined,
  save: (view) => sessionStorage.setItem("view", JSON.stringify(view)),
  onPlaying() {},
});
otherTabs.onmessage = ({ data }) => tell(data);
// A tab that is out of sight may be put to sleep, so the one in sight takes the turn.
document.addEventListener("visibilitychange", () => document.hidden || listenInTurn(true));
listenInTurn(!document.hidden);
