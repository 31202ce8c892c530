// The state of the presentation. Every view follows this one record, in the projector's window and the speaker's.
import { isSame } from "../runtime/same-json.js";
import { acrossReload } from "../runtime/storage/web-storage.js";
import { keptScheme, type Scheme } from "../ui/theme/colour-scheme.js";

export type Mode = "slides" | "read" | "print" | "handout";

export interface SlidePosition {
  /** Empty until the lecture has been opened. */
  slide: string;
  /** How many of the slide's answers are open. */
  answers: number;
  isBlack: boolean;
  isOverview: boolean;
}

export interface PresentationState extends SlidePosition {
  /** What the projector shows: `lecture`, `lab` and so on. Empty while its window is closed or reloading. */
  view: string;
  /** As in a link. Without one, it is the whole course. */
  route: string | null;
  /** A chapter that is shown although it is not in the route. */
  detour: string | null;
  /** The user's choice. If null, the screen's size decides. */
  mode: Mode | null;
  scheme: Scheme | null;
  /** By slide: its figure's state, as in a link. */
  figures: Record<string, string>;
  /** By slide, for each plot of its figure: how far its table is scrolled, or null if it shows its picture. */
  tables: Record<string, (number | null)[]>;
  /** By slide: the reply to its question. An option is given by its place, from 0. */
  replies: Record<string, string>;
  /** Whether the work of the current figure was cancelled. */
  isCancelled: boolean;
}

/** `isOwn` is false for what the other window did. */
type Listener = (changes: Partial<PresentationState>, isOwn: boolean) => void;

const current: PresentationState = {
  view: "",
  slide: "",
  answers: 0,
  isBlack: false,
  isOverview: false,
  route: null,
  detour: null,
  mode: new URLSearchParams(location.search).has("print-pdf") ? "print" : null,
  scheme: keptScheme(),
  figures: {},
  tables: {},
  replies: {},
  isCancelled: false,
};
const listeners: Listener[] = [];

// A link holds only one slide's figure, and in the lab nothing of the lecture. A later version may have other slides.
Object.assign(
  current,
  acrossReload(`talk-${EVENHAND_VERSION}`, () => {
    const { slide, answers, route, detour, mode, figures, tables, replies } = current;
    return { slide, answers, route, detour, mode, figures, tables, replies };
  }),
);

export const presentationState: Readonly<PresentationState> = current;

export const positionOf = ({ slide, answers, isBlack, isOverview }: SlidePosition): SlidePosition => ({
  slide,
  answers,
  isBlack,
  isOverview,
});

export function onPresentationChange(listener: Listener): void {
  listeners.push(listener);
}

/** Listeners get only the values that changed, so a view that reports the state back causes no loop. */
export function updatePresentation(wanted: Partial<PresentationState>, isOwn = true): void {
  const entries = Object.entries(wanted).filter(
    ([name, value]) => !isSame(value, current[name as keyof PresentationState]),
  );
  if (entries.length === 0) return;
  const changes = Object.fromEntries(entries);
  Object.assign(current, changes);
  for (const listener of listeners) listener(changes, isOwn);
}
