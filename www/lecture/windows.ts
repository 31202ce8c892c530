// Keeps one talk in two windows. Each tells the other what it changes; when they meet, the projector's talk holds.
import { followLink } from "../link.js";
import { notify } from "../notice.js";
import { changeTalk, onTalk, type Talk, talk } from "./talk.js";

const SPEAKER = "#speaker";
/** Milliseconds between greetings, by which a projector that was reloaded finds the speaker's window again. */
const GREETING_PAUSE = 300;
/** What the speaker changes in order that the audience may see it. */
const ON_SHOW: (keyof Talk)[] = [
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
  changes?: Partial<Talk>;
  /** The speaker's window has no talk yet. */
  isNew?: boolean;
  /** A link that the speaker clicked. */
  link?: string;
}

export const isSpeaker = location.hash === SPEAKER;

// Files opened from disk have no origin to check, so a window is also known by how it is related to this one.
const isFromDisk = location.protocol === "file:";
let peer: Window | null = isSpeaker ? opener : null;

function tell(message: Message): void {
  peer?.postMessage({ evenhand: message }, isFromDisk ? "*" : location.origin);
}

function listen(isPeer: (source: Window) => boolean, hear: (message: Message, source: Window) => void): void {
  addEventListener("message", ({ data, origin, source }) => {
    const isTrusted = source && (isFromDisk || origin === location.origin) && isPeer(source as Window);
    if (isTrusted && data?.evenhand) hear(data.evenhand, source as Window);
  });
}

function connectProjector(): void {
  listen(
    (source) => source.opener === window,
    ({ changes, isNew, link }, source) => {
      if (changes) changeTalk(changes, false);
      if (isNew || source !== peer) {
        peer = source;
        tell({ changes: talk });
      }
      if (link) followLink(link);
      else if (talk.view !== "lecture" && ON_SHOW.some((name) => changes && name in changes)) {
        followLink(`#/${talk.slide}`);
      }
    },
  );
  addEventListener("pagehide", () => {
    tell({ changes: { view: "" } });
    peer = null;
  });
}

function connectSpeaker(): void {
  listen(
    (source) => source === peer,
    ({ changes }) => changeTalk(changes ?? {}, false),
  );
  const greet = (): void => {
    if (peer?.closed) changeTalk({ view: "" }, false);
    else tell({ isNew: talk.view === "" });
  };
  greet();
  setInterval(greet, GREETING_PAUSE);
  const sendLink = (event: MouseEvent): void => {
    const link = (event.target as Element).closest("a[href^='#']")?.getAttribute("href");
    if (!link) return;
    event.preventDefault();
    tell({ link });
  };
  addEventListener("click", sendLink, true);
}

export function connectWindows(): void {
  onTalk((changes, isOwn) => isOwn && tell({ changes }));
  if (isSpeaker) connectSpeaker();
  else connectProjector();
}

export function openSpeaker(): void {
  if (isSpeaker) return;
  if (!peer || peer.closed) peer = open(new URL(SPEAKER, location.href), "evenhand-speaker", "width=1200,height=720");
  if (peer) peer.focus();
  else notify("The browser blocked the speaker’s window. Allow pop-ups for this page, and press S again.");
}
