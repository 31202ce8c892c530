// Synchronises the projector's and the speaker's windows. Each posts its changes; on connecting, the projector's state wins.
import { notify } from "../ui/toast.js";
import { followLink } from "../ui/url-state.js";
import {
  onPresentationChange,
  type PresentationState,
  presentationState,
  updatePresentation,
} from "./presentation-state.js";

const SPEAKER = "#speaker";
/** The speaker's window pings the projector's, so that they reconnect after a reload. */
const PING_INTERVAL_MS = 300;
/** A change to any of these by the speaker brings the projector back to the lecture. */
const AUDIENCE_KEYS: (keyof PresentationState)[] = [
  "slide",
  "answers",
  "isBlack",
  "isOverview",
  "route",
  "mode",
  "figures",
  "tables",
  "replies",
];

interface Message {
  changes?: Partial<PresentationState>;
  /** The speaker's window has no state yet. */
  isNew?: boolean;
  /** A link that the speaker clicked. */
  link?: string;
}

export const isSpeaker = location.hash === SPEAKER;

// Files opened from disk have no origin to check, so a window is also known by how it is related to this one.
const isFromDisk = location.protocol === "file:";
let peer: Window | null = isSpeaker ? opener : null;

function post(message: Message): void {
  peer?.postMessage({ evenhand: message }, isFromDisk ? "*" : location.origin);
}

function listen(isPeer: (source: Window) => boolean, onMessage: (message: Message, source: Window) => void): void {
  addEventListener("message", ({ data, origin, source }) => {
    const isTrusted = source && (isFromDisk || origin === location.origin) && isPeer(source as Window);
    if (isTrusted && data?.evenhand) onMessage(data.evenhand, source as Window);
  });
}

function connectProjector(): void {
  listen(
    (source) => source.opener === window,
    ({ changes, isNew, link }, source) => {
      if (changes) updatePresentation(changes, false);
      if (isNew || source !== peer) {
        peer = source;
        post({ changes: presentationState });
      }
      if (link) followLink(link);
      else if (presentationState.view !== "lecture" && AUDIENCE_KEYS.some((name) => changes && name in changes)) {
        followLink(`#/${presentationState.slide}`);
      }
    },
  );
  addEventListener("pagehide", () => {
    post({ changes: { view: "" } });
    peer = null;
  });
}

function connectSpeaker(): void {
  listen(
    (source) => source === peer,
    ({ changes }) => updatePresentation(changes ?? {}, false),
  );
  const ping = (): void => {
    if (peer?.closed) updatePresentation({ view: "" }, false);
    else post({ isNew: presentationState.view === "" });
  };
  ping();
  setInterval(ping, PING_INTERVAL_MS);
  const sendLink = (event: MouseEvent): void => {
    const link = (event.target as Element).closest("a[href^='#']")?.getAttribute("href");
    if (!link) return;
    event.preventDefault();
    post({ link });
  };
  addEventListener("click", sendLink, true);
}

export function connectWindows(): void {
  onPresentationChange((changes, isOwn) => isOwn && post({ changes }));
  if (isSpeaker) connectSpeaker();
  else connectProjector();
}

export function openSpeaker(): void {
  if (isSpeaker) return;
  if (!peer || peer.closed) peer = open(new URL(SPEAKER, location.href), "evenhand-speaker", "width=1200,height=720");
  if (peer) peer.focus();
  else notify("The browser blocked the speaker’s window. Allow pop-ups for this page, and press S again.");
}
