// Dragging on a picture, with a mouse or a finger. The picture needs `touch-action: pan-y pinch-zoom`.

export type Phase = "start" | "move" | "end";

/** How far a finger must move sideways to start a drag. */
const DRAG_THRESHOLD_PX = 8;

/**
 * Follows the pointer that has just come down. A mouse starts dragging at once. A finger may be about to scroll the page,
 * so it moves nothing until it goes sideways or turns out to be a tap.
 */
export function followPointer(down: PointerEvent, report: (phase: Phase, at: MouseEvent) => void): void {
  if (down.button !== 0 || !down.isPrimary) return;
  const surface = down.currentTarget as HTMLElement;
  const following = new AbortController();
  const listen = (type: `pointer${"move" | "up" | "cancel"}`, listener: (event: PointerEvent) => void): void =>
    surface.addEventListener(type, (event) => event.pointerId === down.pointerId && listener(event), {
      signal: following.signal,
    });
  let isDragging = false;
  const hold = (): void => {
    isDragging = true;
    report("start", down);
  };
  const across = (event: PointerEvent): number => Math.abs(event.clientX - down.clientX);
  const along = (event: PointerEvent): number => Math.abs(event.clientY - down.clientY);

  listen("pointermove", (event) => {
    if (!isDragging && across(event) > Math.max(DRAG_THRESHOLD_PX, along(event))) hold();
    if (isDragging) report("move", event);
  });
  listen("pointerup", (event) => {
    following.abort();
    if (!isDragging && along(event) <= DRAG_THRESHOLD_PX) hold();
    if (isDragging) report("end", event);
  });
  listen("pointercancel", () => {
    following.abort();
    // The browser has started to scroll, so the drag ends where it began.
    if (isDragging) report("end", down);
  });
  surface.setPointerCapture(down.pointerId);
  if (down.pointerType === "mouse") hold();
}

/** Chromium moves a slider to where a finger lands, even if it then scrolls. This delays the move until it drags or taps. */
export function deferSliderTouch(down: PointerEvent): void {
  if (down.pointerType !== "touch" || !down.isPrimary) return;
  const slider = down.currentTarget as HTMLInputElement;
  const before = slider.value;
  let wanted = before;
  const holding = new AbortController();
  const { signal } = holding;
  const holdBack = (event: Event): void => {
    event.stopImmediatePropagation();
    wanted = slider.value;
    slider.value = before;
  };
  slider.addEventListener("input", holdBack, { capture: true, signal });
  for (const type of ["touchend", "touchcancel"]) slider.addEventListener(type, () => holding.abort(), { signal });
  followPointer(down, (phase) => {
    if (phase === "start") {
      holding.abort();
      slider.value = wanted;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (phase === "end") slider.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
